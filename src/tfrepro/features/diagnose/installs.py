"""Why pip found nothing to install: the wheels that exist, beside what was asked for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import Version

from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.formats import package_name
from tfrepro.record.surveys.packages.wheels import WheelsRecord

NOT_FOUND = re.compile(
    r"(?:Could not find a version that satisfies the requirement"
    r"|No matching distribution found for)"
    r"\s+(?P<wanted>[^\s;(]+)(?:[^\n]*?\(from versions:(?P<offered>[^)]*)(?P<closed>\))?)?"
)
# pip says the same when it cannot reach the index.
_UNREACHED = re.compile(r"Retrying \(Retry|Could not fetch URL|SSL module|--no-index")

# By platform, the Pythons.
Wheels = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class InstallFact:
    """A requirement for which pip found no wheel."""

    error: LoggedError
    package: str
    wanted: str
    # Every version of the package, oldest first, and those that the requirement allows.
    wheels: Mapping[str, Wheels]
    allowed: Sequence[str]
    # The final versions that pip offered in its place, and the Pythons that have just those.
    offered: Sequence[str]
    pythons: Sequence[str]
    date: str
    # Whether pip said that it was not using its usual index.
    has_own_index: bool

    @property
    def subject(self) -> str:
        """The package."""
        return self.package


def is_not_found(error: LoggedError) -> bool:
    """Say whether this is pip's message for a requirement that it cannot meet."""
    return bool(NOT_FOUND.match(error.message))


def install_fact(error: LoggedError, record: WheelsRecord | None) -> InstallFact | None:
    """Explain the error from the record, if it is about one of the packages listed there."""
    found = NOT_FOUND.match(error.message)
    if not (found and record) or _UNREACHED.search(error.earlier):
        return None
    try:
        wanted = Requirement(found["wanted"].rstrip(".,"))
    except InvalidRequirement:
        return None
    if not (listed := record.packages.get(package_name(wanted.name))):
        return None
    wheels = {v: {p: pythons.split() for p, pythons in by.items()} for v, by in listed.items()}
    named = re.findall(r"[\w.]+", found["offered"] or "")
    # Of a list that was cut short, the last may be half a version.
    offered = [
        version for version in (named if found["closed"] else named[:-1]) if version in wheels
    ]
    allowed = [version for version in wheels if version in wanted.specifier]
    pythons = _pythons_offering(offered, wheels)
    return InstallFact(
        error,
        package_name(wanted.name),
        str(wanted),
        wheels,
        allowed,
        offered,
        pythons,
        str(record.date),
        "Looking in indexes:" in error.earlier,
    )


def _pythons_offering(offered: Sequence[str], wheels: Mapping[str, Wheels]) -> list[str]:
    """Find the Pythons for which, on some machine, the versions begin as pip listed them."""
    places = {
        (p, python) for by in wheels.values() for p, pythons in by.items() for python in pythons
    }
    found = set()
    for platform, python in places if offered else ():
        available = [version for version, by in wheels.items() if python in by.get(platform, ())]
        if available[0] == offered[0] and set(offered) <= set(available):
            found.add(python)
    return sorted(found, key=Version)
