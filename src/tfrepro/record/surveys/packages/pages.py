"""The package survey, arranged as the pages show it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from packaging.version import Version

from tfrepro import versions
from tfrepro.hashing import digest
from tfrepro.record.record import Record
from tfrepro.record.surveys.packages import changes, words
from tfrepro.record.surveys.packages.pairs import Measured, PackageRecord, Pairing, State
from tfrepro.record.surveys.packages.sheet import TENSORFLOW, Attempt, PackageSheet
from tfrepro.record.surveys.sheets import Sheets
from tfrepro.verdicts.evidence import fingerprint

# For each state, the style that it shares with a failure's cells, and a mark of its own.
MARKS: dict[State, tuple[str, str]] = {
    "works": ("pass", "✓"),
    "keras-2": ("pass", "K2"),
    "undeclared": ("other", "≠"),
    "fails": ("fail", "✕"),
    "conflict": ("skip", "⊘"),
    "other": ("other", "!"),
}


@dataclass(frozen=True)
class Problem:
    """One error or unmet requirement, with the versions that had it on each release."""

    anchor: str
    state: State
    text: str
    line: str
    places: dict[str, list[str]]


@dataclass(frozen=True)
class Package:
    """One package on every surveyed release."""

    across: dict[str, Measured]

    @property
    def sheet(self) -> PackageSheet:
        """The newest sheet, for the package's name and title."""
        return list(self.across.values())[-1].sheet

    @property
    def page(self) -> str:
        """The path of its page."""
        return changes.package_page(self.sheet.probe)

    @property
    def newest_usable(self) -> str | None:
        """The newest release with which some version works."""
        return next((tf for tf in reversed(self.across) if self.across[tf].usable), None)

    @cached_property
    def rows(self) -> dict[str, dict[str, Pairing]]:
        """For each version that was tried, newest first, its pairing with each release."""
        found: dict[str, dict[str, Pairing]] = defaultdict(dict)
        for tf, measured in self.across.items():
            for pairing in measured.pairings:
                found[pairing.version][tf] = pairing
        return {version: found[version] for version in sorted(found, key=Version, reverse=True)}

    @cached_property
    def problems(self) -> list[Problem]:
        """Each different error, in the order of the releases."""
        found: dict[str, Problem] = {}
        for tf, measured in self.across.items():
            for attempt in (a for a in measured.sheet.attempts if a.errors or a.unmet):
                state = Pairing(attempt.version, (attempt,)).state
                new = Problem(anchor(attempt), state, _problem(attempt), attempt.line, {})
                places = found.setdefault(new.anchor, new).places.setdefault(tf, [])
                places.append(f"{attempt.version} on Keras 2" if attempt.env else attempt.version)
        return list(found.values())


def anchor(attempt: Attempt) -> str:
    """Make the HTML id of an attempt's problem, which others with the same problem share."""
    if attempt.verdict == "fail":
        return f"error-{digest(fingerprint(words.error_of(attempt)))[:8]}"
    return f"note-{digest(_problem(attempt))[:8]}"


def _problem(attempt: Attempt) -> str:
    return "\n".join([*attempt.errors, *(attempt.unmet if attempt.verdict == "pass" else ())])


class PackagePages:
    """What the site shows of the package survey, for some releases."""

    def __init__(self, record: PackageRecord, columns: list[str]) -> None:
        self.record = record
        self.releases = {
            tf: found for tf in columns if TENSORFLOW in (found := record.packages(tf))
        }
        names = sorted({name for found in self.releases.values() for name in found} - {TENSORFLOW})
        self.packages = [Package(record.across(name, self.releases)) for name in names]

    @classmethod
    def of(cls, record: Record) -> "PackagePages":
        """Show the matrix's releases on which the suite has run the survey itself."""
        surveyed = Sheets(record.suite.results, PackageSheet).releases()
        return cls(record.packages, [tf for tf in record.suite.matrix.columns if tf in surveyed])

    def stale(self, tf: str) -> list[str]:
        """Name the packages whose measurements on a release are of an older probe or lock."""
        return self.record.stale(tf)

    def for_upgrade(self) -> dict[str, object]:
        """Return what the upgrade page needs, with the effects for each pair of columns."""
        moves = {}
        for old, new in product(self.releases, repeat=2):
            compared = changes.compare_packages(self.record, old, new)
            moves[f"{old} {new}"] = [
                (each.package, each.effect) for each in compared if each.effect != "keeps"
            ]
        return {
            "headings": changes.EFFECTS,
            "packages": {
                package.sheet.probe: {
                    "page": package.page,
                    "working": {tf: words.working(m) for tf, m in package.across.items()},
                }
                for package in self.packages
            },
            "moves": moves,
        }


def release_page(tf: str) -> str:
    """Give the path of a release's page."""
    return f"releases/{versions.minor(tf)}.html"
