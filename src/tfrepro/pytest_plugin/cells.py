"""A pytest item for each cell. Its verdict is compared with results/, and never written there."""

import shlex
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from tfrepro.console import without_commands
from tfrepro.environments.releases import find_releases
from tfrepro.errors import HarnessError, TfreproError, explain
from tfrepro.execution.environment import Environment
from tfrepro.execution.session import Session
from tfrepro.features.run.measure import measure
from tfrepro.features.run.outcome import Outcome, not_run
from tfrepro.features.run.recorder import Recorder
from tfrepro.features.run.unavailable import skip_unavailable
from tfrepro.planning.cells import Cell, plan
from tfrepro.planning.options import Options
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.suite import Suite
from tfrepro.record import update
from tfrepro.record.record import Record
from tfrepro.record.store import Store
from tfrepro.verdicts.judge import Verdict

if TYPE_CHECKING:
    from pluggy import Result

_CELL_KEYWORD = "tfrepro_cell"


class KnownFailure(Exception):
    """The cell fails exactly as it did when it was recorded."""


class _SuiteRunner:
    """Measures one suite's cells as pytest asks for them, keeping the last environment open."""

    def __init__(self, suite: Suite, tf: str) -> None:
        self.suite, self.session = suite, Session(suite)
        self.releases = find_releases(suite, tf, self.session.platform)
        store = Store(suite, self.session.platform)
        self.record = Recorder(store, (release.tf for release in self.releases), write=False)
        self._fits = Record(suite).packages.fits
        self._opened = ExitStack()
        self._environment: Environment | None = None

    def plan(self, repro: Repro, named: Sequence[str]) -> list[Cell]:
        """List a repro's cells, as `tfrepro run` would for these arguments."""
        cells = plan([repro], self.releases, self.suite.matrix, Options(), self._fits)
        return skip_unavailable(cells, self.session, named)

    def measure(self, cell: Cell) -> Outcome:
        """Run one cell."""
        try:
            if not self._environment or self._environment.spec != cell.spec:
                self.close()
                self._environment = self._opened.enter_context(self.session.environment(cell.spec))
            return measure(self.session, self._environment, cell, self.record.previous(cell))
        except (HarnessError, OSError) as error:
            return not_run(cell, error, self.session.backend.name)

    def close(self) -> None:
        """Close the open environment."""
        self._environment = None
        self._opened.close()


class CellPlugin:
    """The hooks that `--tf` switches on."""

    def __init__(self, tf: str) -> None:
        self._tf = tf
        self._runners: dict[Suite, _SuiteRunner] = {}
        self._errors: list[TfreproError] = []
        self._own_tests = 0
        self._has_skipped = self._has_run = False
        self._advice_for_own_tests = (
            "--tf applies only to the scripts under repros/; to run a project's own tests on"
            f" those releases, use `tfrepro test --tf {shlex.quote(tf)}`"
        )

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, "Result[list[pytest.Collector]]", None]:
        """Collect a repro in place of pytest's own collector, which would import it."""
        collected = yield
        suite = Suite.find(file_path.parent)
        if suite.root / "repros" in file_path.resolve().parents:
            collected.force_result(self._collect(suite, file_path, parent))

    def _collect(
        self, suite: Suite, file_path: Path, parent: pytest.Collector
    ) -> list[pytest.Collector]:
        path = file_path.resolve()
        try:
            if suite not in self._runners:
                self._runners[suite] = _SuiteRunner(suite, self._tf)
            runner = self._runners[suite]
            if error := runner.suite.catalogue.broken.get(path):
                raise error
            named = [argument.partition("::")[0] for argument in parent.config.args]
            repros = [r for r in runner.suite.catalogue.repros.values() if r.path == path]
            found = [runner.plan(repro, named) for repro in repros]
        except TfreproError as error:
            # pytest also calls this hook for files beside those it was given, so report the error
            # only if this file is really collected.
            report_error = partial(self._errors.append, error)
            return [UnreadableRepro.from_parent(parent, path=file_path, report_error=report_error)]
        return [
            ReproFile.from_parent(parent, path=file_path, cells=c, runner=runner) for c in found
        ]

    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        """Put the cells of each environment together, so that it imports TensorFlow once."""
        for error in self._errors:
            pytest.exit(f"tfrepro: {explain(error)}", returncode=error.status)
        places = [index for index, item in enumerate(items) if isinstance(item, CellItem)]
        if not places and (items or session.testsfailed):
            pytest.exit(
                f"tfrepro: {self._advice_for_own_tests}", returncode=pytest.ExitCode.USAGE_ERROR
            )
        self._own_tests = len(items) - len(places)
        cells = sorted((i for i in items if isinstance(i, CellItem)), key=lambda i: i.place)
        for index, item in zip(places, cells, strict=True):
            items[index] = item

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Note whether a cell has run. Under xdist, only the reports come to this process."""
        if _CELL_KEYWORD not in report.keywords:
            return
        if report.skipped and not hasattr(report, "wasxfail"):
            self._has_skipped = True
        elif report.when == "call":
            self._has_run = True

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        """Say so if no cell has run, or if other tests have run beside the cells."""
        if self._has_skipped and not self._has_run:
            terminalreporter.write_line("tfrepro: every repro was skipped; -rs says why", red=True)
        if self._own_tests:
            ran = f"{self._own_tests} other tests ran in this Python"
            terminalreporter.write_line(
                f"tfrepro: {ran}; {self._advice_for_own_tests}", yellow=True
            )

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Stop the workers. A session that skipped every cell ends as one with no tests does."""
        if self._has_skipped and not self._has_run and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED
        for runner in self._runners.values():
            runner.close()


class UnreadableRepro(pytest.File):
    """A repro that cannot be read or planned. That matters only if it is collected."""

    def __init__(self, *, report_error: Callable[[], None], **keywords: Any) -> None:
        super().__init__(**keywords)
        self._report_error = report_error

    def collect(self) -> list[pytest.Item]:
        """Report the error, and give no tests."""
        self._report_error()
        return []


class ReproFile(pytest.File):
    """One repro."""

    def __init__(self, *, cells: list[Cell], runner: _SuiteRunner, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._cells, self._runner = cells, runner

    def collect(self) -> Iterator[pytest.Item]:
        """Yield a test for each cell."""
        for cell in self._cells:
            variant = cell.row[1]
            parameters = f"{variant}-{cell.tf}" if variant else cell.tf
            name = f"{cell.repro.id}[{parameters}]"
            yield CellItem.from_parent(self, name=name, cell=cell, runner=self._runner)


class CellItem(pytest.Item):
    """One cell. A recorded failure is a strict xfail."""

    def __init__(self, *, cell: Cell, runner: _SuiteRunner, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.place = (runner.releases.index(cell.spec.release), cell.spec.label)
        self.keywords[_CELL_KEYWORD] = True
        self._cell = cell
        self._recorded = recorded = runner.record.previous(cell)
        self._runner = runner
        if cell.skip:
            self.add_marker(pytest.mark.skip(reason=cell.skip))
        elif recorded and recorded.verdict not in (Verdict.PASS, Verdict.SKIP):
            reason = f"recorded as {recorded.verdict}: {recorded.detail}"
            self.add_marker(pytest.mark.xfail(reason=reason, raises=KnownFailure, strict=True))

    def runtest(self) -> None:
        """Fail, with the evidence, unless the cell passes or agrees with the record."""
        seen = self._runner.measure(self._cell).record
        if seen.verdict is Verdict.SKIP:
            pytest.skip(seen.detail)
        lines = [
            f"{change.workaround or 'the verdict'} changed: {change.before} -> {change.after}"
            for change in update.changes(self._recorded, seen)
        ]
        if not lines and seen.verdict is not Verdict.PASS:
            if self._recorded and seen.verdict is not Verdict.ERROR:
                raise KnownFailure(seen.detail)
            lines = [f"{seen.verdict}: {seen.detail}"]
        if lines:
            if seen.excerpt:
                lines.append(seen.excerpt)
            for name, workaround in seen.workarounds.items():
                if workaround.detail:
                    lines.append(f"{name}: {workaround.detail}")
            if self._recorded and self._recorded.excerpt:
                lines.append(f"It was recorded with:\n{self._recorded.excerpt}")
            pytest.fail(without_commands("\n".join(lines)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        """Name the test in pytest's reports."""
        return self.path, 0, self.name
