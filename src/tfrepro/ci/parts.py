"""Finding and reading the record files that other jobs have handed in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tfrepro import versions
from tfrepro.errors import InputError
from tfrepro.formats import Device
from tfrepro.project.matrix.model import EXACT_RELEASE
from tfrepro.record.format import EdgesRecord, ReleaseRecord
from tfrepro.record.json_files import read_file
from tfrepro.record.surveys import registry
from tfrepro.record.surveys.packages import wheels
from tfrepro.record.surveys.packages.wheels import WheelsRecord
from tfrepro.record.surveys.sheets import Sheet

_NAME = re.compile(r"\w[\w.-]*")
_DEVICES: dict[str, Device] = {"cpu": "cpu", "gpu": "gpu"}


@dataclass
class Parts:
    """The records read from other jobs, and the reasons why some could not be read."""

    releases: list[ReleaseRecord] = field(default_factory=list)
    # Each with its platform and device, which only its path gives.
    edges: list[tuple[str, Device, EdgesRecord]] = field(default_factory=list)
    # Each with its platform.
    surveys: list[tuple[str, Sheet]] = field(default_factory=list)
    wheels: list[WheelsRecord] = field(default_factory=list)
    # A line for each part or file that could not be used.
    problems: list[str] = field(default_factory=list)

    @property
    def count(self) -> int:
        """How many files were read."""
        return len([*self.releases, *self.edges, *self.surveys, *self.wheels])


def read_parts(places: Iterable[Path]) -> Parts:
    """Read the records in some files and folders, noting those that cannot be used."""
    parts = Parts()
    for place in places:
        paths = [place] if place.is_file() else sorted(filter(_is_record, place.rglob("*.json")))
        if not paths:
            problem = "holds no results" if place.exists() else "no such file or folder"
            parts.problems.append(f"{place}: {problem}; run that part again")
        for path in paths:
            try:
                if path.parent.name == "edges":
                    parts.edges.append(_read_edges(path))
                elif path.name == wheels.FILE:
                    parts.wheels.append(read_file(path, WheelsRecord))
                elif _is_of_a_survey(path):
                    parts.surveys += _read_survey(path)
                else:
                    parts.releases.append(_read_release(path))
            except InputError as error:
                parts.problems.append(f"{error.problem}; it is left out, so run that part again")
    return parts


def _is_record(path: Path) -> bool:
    in_folder = path.parent.name in ("edges", *registry.by_name())
    return in_folder or path.name == wheels.FILE or _is_column(path.stem)


def _is_of_a_survey(path: Path) -> bool:
    return path.parent.name in registry.by_name() and path.resolve().parent.parent.name == "cpu"


def _is_column(name: str) -> bool:
    return name == versions.NIGHTLY or bool(EXACT_RELEASE.fullmatch(name))


def _read_release(path: Path) -> ReleaseRecord:
    record = read_file(path, ReleaseRecord)
    # These two become the path that is written.
    if not _NAME.fullmatch(record.platform):
        raise InputError(f"{path}: {record.platform!r} is not a platform")
    if not _is_column(record.release):
        raise InputError(f"{path}: {record.release!r} is not a release")
    for cell in record.cells:
        if versions.column(cell.tf) != record.release:
            raise InputError(f"{path}: the file for {record.release} has a result for {cell.tf}")
    return record


def _read_survey(path: Path) -> list[tuple[str, Sheet]]:
    platform = path.resolve().parents[2]
    survey = registry.by_name()[path.parent.name]
    sheets = survey.files(platform.parent, platform.name).read_part(path)
    return [(platform.name, sheet) for sheet in sheets]


def _read_edges(path: Path) -> tuple[str, Device, EdgesRecord]:
    record, folder = read_file(path, EdgesRecord), path.resolve().parent.parent
    if record.repro != path.stem or folder.name not in _DEVICES:
        raise InputError(f"{path}: is not at PLATFORM/DEVICE/edges/{record.repro}.json")
    return folder.parent.name, _DEVICES[folder.name], record
