"""The results of a project's tests on each release, as one grid. Pure."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from tfrepro.errors import Exit
from tfrepro.running.keras_used import KerasUsed
from tfrepro.running.projects.fitting import Fitted
from tfrepro.verdicts.tests import TestResult
from tfrepro.worker.protocol import is_under

# The row of a failure that kept every test from being collected.
ALL_TESTS = "(all tests)"
_NOT_COLLECTED = TestResult("skip", "not collected on this release")


@dataclass(frozen=True)
class Column:
    """One release: what became of the tests there, or why none could be run."""

    tf: str
    fitted: Fitted | None = None
    results: Mapping[str, TestResult] = field(default_factory=dict)
    # How pytest failed apart from any test, as for too little coverage or a crash at exit.
    endings: Mapping[str, TestResult] = field(default_factory=dict)
    # The failing tests again, on Keras 2; None if that was not tried.
    on_keras_2: Mapping[str, TestResult] | None = None
    problem: str | None = None
    # Whether the problem is with the user's arguments or settings.
    is_bad_input: bool = False
    notices: Sequence[str] = ()
    logs: Sequence[str] = ()
    # The files that have tests in another shard.
    in_other_shards: Sequence[str] = ()
    ran_with: KerasUsed | None = None

    @property
    def skips_everything(self) -> bool:
        """Whether it has tests of its own, and not one of them ran or failed."""
        own = [r for r in self.results.values() if not (r.is_group and self.in_other_shards)]
        return bool(own) and not any(result.has_run or result.is_bad for result in own)


@dataclass(frozen=True)
class TestReport:
    """What `tfrepro test` found."""

    columns: Sequence[Column]
    # The release that `--baseline` named.
    baseline: str | None
    notices: Sequence[str] = ()
    is_a_shard: bool = False
    today: bool = False

    @cached_property
    def ran(self) -> list[Column]:
        """The releases on which pytest ran."""
        return [column for column in self.columns if column.problem is None]

    @cached_property
    def reference(self) -> str | None:
        """The release that changes are counted from: the baseline, or else the oldest that ran."""
        ran = [column.tf for column in self.ran]
        wanted = self.baseline or next(iter(ran), None)
        return wanted if wanted in ran else None

    @cached_property
    def grid(self) -> dict[str, dict[str, TestResult]]:
        """Each test's result on each release that ran.

        A file that could not be collected stands for the tests that any other run found in it.
        """
        runs = [run for c in self.ran for run in (c.results, c.on_keras_2 or {})]
        found = {name: result.is_group for run in runs for name, result in run.items()}
        groups = [name for name, is_group in found.items() if is_group]
        elsewhere = {f"{file}::" for column in self.ran for file in column.in_other_shards}
        known = found.keys() | elsewhere
        covering = {g for g in groups if any(name != g and is_under(name, g) for name in known)}
        names = sorted((n for n in found if n not in covering), key=lambda n: n.partition("::")[0])
        grid = {}
        for name in names:
            grid[name or ALL_TESTS] = {c.tf: _result_of(name, c.results, groups) for c in self.ran}
        for name in self.endings:
            grid[name] = {c.tf: c.endings.get(name, TestResult("pass")) for c in self.ran}
        return grid

    @cached_property
    def endings(self) -> list[str]:
        """The rows of the grid that are no tests, but failures of pytest as a whole."""
        return sorted({name for column in self.ran for name in column.endings})

    @cached_property
    def regressions(self) -> list[tuple[str, str]]:
        """Each test and release that went wrong where the reference did not."""
        return self._changes(_is_a_regression)

    @cached_property
    def fixes(self) -> list[tuple[str, str]]:
        """Each test and release that passed where the reference went wrong."""
        return self._changes(lambda old, new: old.is_bad and new.verdict == "pass")

    @cached_property
    def dropped(self) -> list[tuple[str, str]]:
        """Each test and release that was skipped where the reference passed."""
        return self._changes(
            lambda old, new: old.verdict == "pass" and new.verdict == "skip" and not new.has_run
        )

    @cached_property
    def now_expected_to_fail(self) -> list[tuple[str, str]]:
        """Each test and release that failed under an `xfail` mark where the reference passed."""
        return self._changes(lambda old, new: old.verdict == "pass" and new.is_expected_failure)

    @cached_property
    def always_skipped(self) -> list[str]:
        """The tests that the project itself skips on every release."""
        unchecked = {name for name, _ in self.unchecked}
        found = []
        for name, row in self.grid.items():
            is_skipped = all(r.verdict == "skip" and not r.has_run for r in row.values())
            if is_skipped and name not in unchecked:
                found.append(name)
        return found

    @cached_property
    def unchecked(self) -> list[tuple[str, str]]:
        """With a baseline, each test and release of which it is not known whether it broke."""
        found = self._changes(_is_unchecked) if self.baseline else []
        return [(name, tf) for name, tf in found if tf != self.baseline or len(self.ran) == 1]

    def _changes(self, counts: Callable[[TestResult, TestResult], bool]) -> list[tuple[str, str]]:
        return [
            (name, tf)
            for name, row in self.grid.items()
            for tf, result in row.items()
            if self.reference and counts(row[self.reference], result)
        ]

    def rescued(self, column: Column) -> list[str]:
        """List the tests that fail on a release, and pass there on Keras 2."""
        passing = {n for n, result in (column.on_keras_2 or {}).items() if result.verdict == "pass"}
        return [
            name for name, row in self.grid.items() if name in passing and row[column.tf].is_bad
        ]

    @property
    def baseline_has_no_pass(self) -> bool:
        """Whether no test passed on the baseline, so that no failure could count as new."""
        rows = (row for name, row in self.grid.items() if name not in self.endings)
        results = [row[self.baseline] for row in rows if self.baseline in row]
        # A small shard may hold nothing but tests that are known to fail.
        telling = [r for r in results if not self.is_a_shard or r.is_group or r.verdict == "other"]
        return any(r.is_bad for r in telling) and not any(r.verdict == "pass" for r in results)

    @property
    def without_tests(self) -> list[str]:
        """The releases on which pytest found no tests, though it did on another."""
        return [c.tf for c in self.ran if self.grid and not (c.results or c.in_other_shards)]

    @property
    def all_skipped(self) -> list[str]:
        """The releases on which every test was skipped."""
        return [column.tf for column in self.ran if column.skips_everything]

    def state_of(
        self, column: Column
    ) -> Literal["tested", "not tested", "no tests", "all skipped"]:
        """Say whether a release's tests were run, or else what kept them from running."""
        if column.problem:
            return "not tested"
        if column.tf in self.without_tests:
            return "no tests"
        return "all skipped" if column.skips_everything else "tested"

    @property
    def status(self) -> Exit:
        """The command's exit status."""
        if all(column.is_bad_input for column in self.columns):
            return Exit.BAD_INPUT
        if len(self.ran) < len(self.columns) or self.baseline_has_no_pass:
            return Exit.ERROR
        if self.without_tests or self.all_skipped:
            return Exit.ERROR
        if not (self.grid or any(column.in_other_shards for column in self.ran)):
            return Exit.BAD_INPUT
        any_bad = any(result.is_bad for row in self.grid.values() for result in row.values())
        if self.regressions if self.baseline else any_bad:
            return Exit.CHANGED
        return Exit.ERROR if self.unchecked else Exit.OK


def _is_a_regression(old: TestResult, new: TestResult) -> bool:
    # A subtest that is known to fail must not hide one that fails newly.
    if old.failed_subtests and new.failed_subtests - old.failed_subtests:
        return True
    return new.is_bad and not new.is_unreached and not old.is_bad


def _is_unchecked(old: TestResult, new: TestResult) -> bool:
    """Say whether these two results leave open if the release has broken the test."""
    if new.verdict == "pass" or new.is_expected_failure or _is_a_regression(old, new):
        return False
    if old.has_run:
        # A test that fails on the baseline has nothing to lose.
        return old.verdict == "pass"
    if old.lacks_module or new.lacks_module:
        return True
    # A test that skips itself on both releases is one that the project does not ask for here.
    return not (old.verdict == "skip" and new.verdict == "skip")


def _result_of(name: str, results: Mapping[str, TestResult], groups: Sequence[str]) -> TestResult:
    if name in results:
        return results[name]
    around = [group for group in groups if group in results and is_under(name, group)]
    return results[max(around, key=len)] if around else _NOT_COLLECTED
