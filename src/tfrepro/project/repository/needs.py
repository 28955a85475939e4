"""All that a project's tests need installed, gathered from its metadata and requirements files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfrepro.errors import InputError
from tfrepro.project.repository.pyproject import Metadata, for_tests
from tfrepro.project.requirements import Wanted

_FOLDERS = (".", "requirements", "tests", "test")
_MAIN = ("", "base", "common", "main", "default", "prod")


@dataclass(frozen=True)
class Needs:
    """A project's requirements, before any release or Python is chosen."""

    metadata: Metadata
    # From groups and requirements files.
    listed: Wanted

    def on(self, markers: Mapping[str, str]) -> tuple[list[Requirement], list[str]]:
        """List one requirement for each package on this Python; and those that name an address."""
        own = canonicalize_name(self.metadata.name)
        waiting = [*self.metadata.requires, *self.listed.named]
        extras = {"", *for_tests(self.metadata.extras)}
        for text in self.listed.left_out:
            extras |= (
                set(re.findall(r"[\w-]+", text.partition("[")[2])) if _is_itself(text) else set()
            )
        found: dict[str, Requirement] = {}
        addresses = [text for text in self.listed.left_out if not _is_itself(text)]
        # An extra may ask for the project's other extras.
        while more := {
            extra
            for wanted in _applying(waiting, extras, markers)
            if wanted.name == own
            for extra in wanted.extras - extras
        }:
            extras |= more
        for wanted in _applying(waiting, extras, markers):
            if wanted.url:
                addresses.append(wanted.name)
            elif wanted.name not in (own, "pip"):
                known = found.setdefault(wanted.name, wanted)
                known.specifier &= wanted.specifier
                known.extras |= wanted.extras
        return list(found.values()), addresses

    def constraints(self, markers: Mapping[str, str]) -> list[Requirement]:
        """List the bounds that hold for a package if anything brings it in."""
        return _applying(self.listed.constraints, {""}, markers)


def requirements_files(root: Path) -> list[Path]:
    """Find a project's main requirements file, and those for its tests."""
    kinds: dict[str, list[Path]] = {}
    for folder in _FOLDERS:
        for path in sorted((root / folder).glob("*.txt")):
            if "requirements" in path.stem.lower() or folder == "requirements":
                kind = re.sub(r"[-_.]?requirements[-_.]?", "", path.stem.lower())
                kinds.setdefault(kind or "test" * folder.startswith("test"), []).append(path)
    main = [kind for kind in _MAIN if kind in kinds][:1]
    return [path for kind in (*main, *for_tests(kinds)) for path in kinds[kind]]


def gather(metadata: Metadata, from_groups: Sequence[str], paths: Iterable[Path]) -> Needs:
    """Read the requirements files, and join them with the rest. Raises `InputError`."""
    listed = Wanted(named=list(from_groups))
    for path in paths:
        listed.add_file(path)
    return Needs(metadata, listed)


def _is_itself(text: str) -> bool:
    return bool(re.fullmatch(r"(file:)?\.{1,2}/?(\[.*\])?", text))


def _applying(
    texts: Iterable[str], extras: set[str], markers: Mapping[str, str]
) -> list[Requirement]:
    found = []
    for text in texts:
        try:
            wanted = Requirement(text)
        except InvalidRequirement:
            raise InputError(
                f"the project asks for {text!r}, which is not a requirement",
                "write it like 'numpy==1.24.4'",
            ) from None
        marker = wanted.marker
        if not marker or any(marker.evaluate({**markers, "extra": extra}) for extra in extras):
            wanted.name, wanted.marker = canonicalize_name(wanted.name), None
            found.append(wanted)
    return found
