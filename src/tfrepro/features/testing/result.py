"""The result of `test`. `--json` prints it, and the other reports are made from it."""

from typing import Literal

from tfrepro.errors import Exit
from tfrepro.features.diagnose.result import KnownFact, KnownMatch
from tfrepro.formats import Model
from tfrepro.running.keras_used import KerasUsed
from tfrepro.running.projects.decisions import MoveReason
from tfrepro.verdicts.tests import TestVerdict


class OneTest(Model):
    """One test on one release."""

    test: str
    tf: str


class TestOutcome(OneTest):
    """What became of one test on one release."""

    verdict: TestVerdict
    detail: str
    seconds: float
    # pytest's own account of a failure.
    report: str
    # False for a row that stands for pytest as a whole, such as its exit status.
    is_a_test: bool
    # Whether it fails on the `--baseline` release too, and so does not set the exit status.
    is_known_failure: bool


class MovedPackage(Model):
    """A package that is not at the version that the project asks for."""

    package: str
    asked: str
    version: str
    reason: MoveReason
    cause: str


class TestedRelease(Model):
    """One release's environment, and whether its tests could be run."""

    tf: str
    state: Literal["tested", "not tested", "no tests", "all skipped"]
    # Why it was not tested.
    problem: str | None
    python: str | None
    packages: dict[str, str]
    ran_with: KerasUsed | None
    moved: tuple[MovedPackage, ...]
    # The failing tests that pass on Keras 2, and how many were tried there. None if none was.
    rescued: tuple[str, ...] | None
    retried: int
    notices: tuple[str, ...]
    logs: tuple[str, ...]


class SharedError(Model):
    """An error, the tests that met it, and what `diagnose` knows of it."""

    detail: str
    tests: tuple[OneTest, ...]
    is_new: bool
    matches: tuple[KnownMatch, ...]
    facts: tuple[KnownFact, ...]
    # The same knowledge, as one line for each thing that is known.
    explanations: tuple[str, ...]


class TestsResult(Model):
    """The result of `test`."""

    results: tuple[TestOutcome, ...]
    # The release that changes are counted from: that of `--baseline`, or else the oldest.
    baseline: str | None
    regressions: tuple[OneTest, ...]
    fixes: tuple[OneTest, ...]
    # Tests that pass on the baseline, and are skipped or absent on another release.
    no_longer_run: tuple[OneTest, ...]
    unchecked: tuple[OneTest, ...]
    releases: tuple[TestedRelease, ...]
    errors: tuple[SharedError, ...]
    # Whether packages were resolved as of today.
    today: bool
    summary: str
    notices: tuple[str, ...]
    exit_status: Exit

    @property
    def tested(self) -> list[TestedRelease]:
        """The releases on which pytest ran."""
        return [release for release in self.releases if release.problem is None]
