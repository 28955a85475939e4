"""The places at which a fact was seen."""

from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tfrepro.features.scan.values import EVERYWHERE, Guard
from tfrepro.record.surveys.api.names import Releases


class Sighting(NamedTuple):
    """One place, with the checks that it is under."""

    path: Path
    cell: int | None
    guards: tuple[Guard, ...]
    line: int

    @property
    def runs_on(self) -> Releases:
        """The releases that get as far as this place. No handler catches a silent change."""
        runs_on = EVERYWHERE
        for guard in self.guards:
            if guard.catches is None:
                runs_on &= ~guard.releases
        return runs_on


class Sightings:
    """All the places of one fact. A further line of a file takes 4 bytes."""

    def __init__(self) -> None:
        self._lines: dict[tuple[Path, int | None, tuple[Guard, ...]], array[int]] = {}

    def __iter__(self) -> Iterator[Sighting]:
        for key, lines in self._lines.items():
            for line in sorted(set(lines)):
                yield Sighting(*key, line)

    def add(self, place: Sighting) -> None:
        """Note a place."""
        self._lines.setdefault(place[:3], array("I")).append(place.line)
