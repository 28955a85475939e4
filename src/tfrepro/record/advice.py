"""Each workaround, with where it has been seen to work."""

from collections import defaultdict
from dataclasses import dataclass

from tfrepro import versions
from tfrepro.record import installing
from tfrepro.record.status import where_it_shows
from tfrepro.record.table import Entry, TableRow
from tfrepro.verdicts.judge import Verdict


@dataclass(frozen=True)
class Advice:
    """A workaround's advice, with the releases on which it does and does not help."""

    name: str
    text: str
    # Spans of releases that have the bug, such as `2.6–2.15 with Python 3.9`; or empty.
    works_on: str
    fails_on: str

    @property
    def status(self) -> str:
        """Where the workaround helps, in words, such as `works on 2.6–2.15 with Python 3.9`."""
        if self.works_on and self.fails_on:
            return f"works on {self.works_on}; not on {self.fails_on}"
        if self.works_on:
            return f"works on {self.works_on}"
        return f"does not help on {self.fails_on}" if self.fails_on else "not yet verified"


def advice_for(*entries: Entry) -> list[Advice]:
    """List a repro's workarounds, working ones first, from the first device where it fails."""
    entry = where_it_shows(*entries)
    found = [_advice(entry, name, text) for name, text in entry.repro.workarounds.items()]
    return sorted(found, key=lambda advice: (not advice.works_on, bool(advice.fails_on)))


def python_of(row: TableRow, tf: str) -> str | None:
    """Name the minor version of Python that a cell ran with, if the record has it."""
    environment = row.environment(tf)
    return versions.minor(environment.python) if environment else None


def _advice(entry: Entry, name: str, text: str) -> Advice:
    plain = entry.rows[0].workaround_verdicts(name)
    seen = [
        ((tf, _set_up(row, tf, is_alone=tf not in plain)), verdict)
        for row in entry.rows
        for tf, verdict in row.workaround_verdicts(name).items()
    ]
    failed = {place for place, verdict in seen if verdict is not Verdict.PASS}
    worked = {place for place, _ in seen} - failed
    return Advice(
        name, installing.completed(text or name), _spans(entry, worked), _spans(entry, failed)
    )


def _set_up(row: TableRow, tf: str, *, is_alone: bool) -> str:
    """Name a cell's Python, and tf-keras if the advice was not also tried on Keras 3."""
    parts = [f"Python {python}"] if (python := python_of(row, tf)) else []
    if is_alone and row.variant and row.variant.is_on_tf_keras:
        parts.append("tf-keras")
    return ", ".join(parts)


def _spans(entry: Entry, places: set[tuple[str, str]]) -> str:
    releases: dict[str, list[str]] = defaultdict(list)
    for tf, set_up in sorted(places, key=lambda place: (versions.order(place[0]), place[1])):
        releases[set_up].append(tf)
    spans = []
    for set_up, found in releases.items():
        span = entry.rows[0].span(found)
        spans.append(f"{span} with {set_up}" if set_up else span)
    return " and ".join(spans)
