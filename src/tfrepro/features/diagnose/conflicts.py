"""pip's complaints that a package and TensorFlow do not go together."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from packaging.utils import canonicalize_name

from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.record.surveys.packages.pairs import Measured, PackageRecord

_CONFLICT = re.compile(
    r"(?P<by>[\w.-]+) (?P<version>\d+\.\d+)\S* (?:requires|has requirement|depends on)"
    r" (?P<wanted>[\w.-]+)\S*(?:.*? but you(?:'ll)? have \S+ (?P<found>\d+\.\d+))?",
    re.ASCII,
)
_TENSORFLOW = re.compile(r"tensorflow(-(cpu|gpu|intel|macos))?")


@dataclass(frozen=True)
class ConflictFact:
    """A package that pip says does not fit a release, which the survey tried it on."""

    error: LoggedError
    package: str
    # pip's words.
    complaint: str
    measured: Measured

    @property
    def subject(self) -> str:
        """The package."""
        return self.package


def conflict_facts(error: LoggedError, record: PackageRecord) -> Iterator[ConflictFact]:
    """Look up each pair in the error of which TensorFlow is one."""
    for line in error.message.split("\n"):
        if not (found := _CONFLICT.match(line)):
            continue
        by, wanted = (str(canonicalize_name(found[name])) for name in ("by", "wanted"))
        if _TENSORFLOW.fullmatch(by):
            package, tf = wanted, found["version"]
        elif _TENSORFLOW.fullmatch(wanted) and found["found"]:
            package, tf = by, found["found"]
        else:
            continue
        if not _TENSORFLOW.fullmatch(package) and (measured := record.packages(tf).get(package)):
            yield ConflictFact(error, package, line, measured)
