"""Cells as pytest items. They are compared with the record, and never written to it."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from tfrepro.environments.locks.store import Locks
from tfrepro.environments.releases import find_releases
from tfrepro.errors import HarnessError, TfreproError, explain
from tfrepro.execution.backends.client import Worker
from tfrepro.execution.backends.local import LocalBackend
from tfrepro.execution.session import Environment, Lab
from tfrepro.planning.cells import Cell, Options, plan
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.results import update
from tfrepro.results.model import CellRecord
from tfrepro.results.store import Store
from tfrepro.verdicts.judge import Verdict
from tfrepro.workflows.run import trials
from tfrepro.workflows.run.outcome import Outcome, not_run
from tfrepro.workflows.run.recorder import Recorder


class KnownFailure(Exception):
    """The cell fails just as the record says."""


class Bench:
    """One suite, and the one environment that is open in it."""

    def __init__(self, project: Suite, spec: str) -> None:
        self.suite = project
        self._spec = spec
        self._backend = LocalBackend()
        self._resources = ExitStack()
        self._open: tuple[Environment, Worker] | None = None

    @cached_property
    def releases(self) -> list[Release]:
        return find_releases(self.suite, self._spec, self._backend.platform)

    @cached_property
    def record(self) -> Recorder:
        store = Store(self.suite, self._backend.platform)
        return Recorder(store, (release.tf for release in self.releases), write=False)

    @cached_property
    def _lab(self) -> Lab:
        return Lab(Locks(self.suite, self._backend.platform), self._backend)

    def measure(self, cell: Cell) -> Outcome:
        try:
            if not self._open or self._open[0].spec != cell.spec:
                self.close()
                environment = self._resources.enter_context(self._lab.open(cell.spec))
                self._open = environment, self._resources.enter_context(environment.worker())
            return trials.measure(self._lab, *self._open, cell, self.record.previous(cell))
        except (HarnessError, OSError) as error:
            return not_run(cell, error, self._backend.name)

    def close(self) -> None:
        self._open = None
        self._resources.close()


class CellPlugin:
    def __init__(self, spec: str) -> None:
        self._spec = spec
        self._benches: dict[Suite, Bench] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, Sequence[pytest.Collector], Sequence[pytest.Collector]]:
        others = yield
        project, path = Suite.find(file_path.parent), file_path.resolve()
        if project.root / "repros" not in path.parents:
            return others
        bench = self._benches.setdefault(project, Bench(project, self._spec))
        with _as_usage_errors():
            found = [repro for repro in bench.suite.repros if repro.path == path]
        # In place of pytest's own collector, which would import the script.
        return [ReproFile.from_parent(parent, path=file_path, repro=r, bench=bench) for r in found]

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Put the cells of each environment together, so that it imports TensorFlow once."""
        places = [index for index, item in enumerate(items) if isinstance(item, CellItem)]
        cells = sorted((i for i in items if isinstance(i, CellItem)), key=lambda i: i.place)
        for index, item in zip(places, cells, strict=True):
            items[index] = item

    def pytest_sessionfinish(self) -> None:
        for bench in self._benches.values():
            bench.close()


class ReproFile(pytest.File):
    def __init__(self, *, repro: Repro, bench: Bench, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._bench = bench
        with _as_usage_errors():
            cells = plan([repro], bench.releases, bench.suite.matrix, Options())
            self._cells = [(cell, bench.record.previous(cell)) for cell in cells]

    def collect(self) -> Iterator[pytest.Item]:
        for cell, recorded in self._cells:
            name = f"{cell.repro.id}[{'-'.join(filter(None, (cell.row[1], cell.tf)))}]"
            yield CellItem.from_parent(
                self, name=name, cell=cell, recorded=recorded, bench=self._bench
            )


class CellItem(pytest.Item):
    def __init__(
        self, *, cell: Cell, recorded: CellRecord | None, bench: Bench, **keywords: Any
    ) -> None:
        super().__init__(**keywords)
        self.place = (bench.releases.index(cell.spec.release), cell.spec.label)
        self._cell = cell
        self._recorded = recorded
        self._bench = bench
        if cell.skip:
            self.add_marker(pytest.mark.skip(reason=cell.skip))
        elif recorded and recorded.verdict not in (Verdict.PASS, Verdict.SKIP):
            reason = f"recorded as {recorded.verdict}: {recorded.detail}"
            self.add_marker(pytest.mark.xfail(reason=reason, raises=KnownFailure, strict=True))

    def runtest(self) -> None:
        outcome = self._bench.measure(self._cell)
        seen = outcome.record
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
            now = [
                seen.excerpt,
                *(f"{n}: {w.detail}" for n, w in seen.workarounds.items() if w.detail),
            ]
            then = self._recorded.excerpt if self._recorded else ""
            evidence = [*now, f"It was recorded with:\n{then}" if then else ""]
            pytest.fail("\n".join(filter(None, [*lines, *evidence])), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


@contextmanager
def _as_usage_errors() -> Iterator[None]:
    try:
        yield
    except TfreproError as error:
        pytest.exit(f"tfrepro: {explain(error)}", returncode=error.status)
