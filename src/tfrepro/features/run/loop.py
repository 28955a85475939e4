"""One run, from a list of cells to their outcomes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import Protocol

from tfrepro.execution.environment import Environment
from tfrepro.execution.estimate import Estimate
from tfrepro.execution.scheduler import Scheduler
from tfrepro.execution.session import Session
from tfrepro.features.run.journal import Journal
from tfrepro.features.run.measure import measure
from tfrepro.features.run.outcome import Outcome, not_run, skipped
from tfrepro.features.run.recorder import Recorder
from tfrepro.planning.cells import Cell, Row
from tfrepro.record import ranges, update
from tfrepro.running.trials import Trials


class Watcher(Protocol):
    """Follows a run as it goes."""

    def starting(self, cells: int, estimate: Estimate) -> None:
        """Take note of how much there is to do."""

    def finished(self, outcome: Outcome) -> None:
        """Take note of one cell. It comes again if it is then checked in a fresh process."""


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Have a watcher follow the runs that start during the block."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def current_watcher() -> Watcher | None:
    """Give the watcher of the enclosing `watched_by` block, if there is one."""
    return _watcher.get()


class Run:
    """Measures cells, and then checks the edges of new rows in fresh processes.

    With `new_fresh`, new cells are never forked, so that there is nothing to come back to.
    """

    def __init__(
        self, session: Session, cells: Sequence[Cell], recorder: Recorder, *, new_fresh: bool
    ) -> None:
        self._session = session
        self._cells = cells
        self._recorder = recorder
        self._new_fresh = new_fresh
        self._journal = Journal(cells, session)
        self._outcomes: dict[Cell, Outcome] = {}

    def resume(self) -> int:
        """Take over what the same plan finished before it was stopped; return how many cells."""
        for outcome in self._journal.restore():
            self._outcomes[outcome.cell] = outcome
            self._recorder.add(outcome)
        return len(self._outcomes)

    @property
    def to_run(self) -> list[Cell]:
        """The cells that are not skipped and have no outcome yet."""
        return [cell for cell in self._cells if not cell.skip and cell not in self._outcomes]

    def execute(self, watcher: Watcher | None) -> list[Outcome]:
        """Run what is left, and return every cell's outcome in the order of the plan."""
        if not self._outcomes:
            self._journal.clear()
        try:
            for cell in (cell for cell in self._cells if cell.skip):
                self._accept(self._compared(skipped(cell, self._session.backend.name)))
            self._schedule(self.to_run, self._measure, watcher)
            while unconfirmed := self._unconfirmed_edges():
                self._schedule(unconfirmed, self._confirm, watcher)
        finally:
            self._recorder.flush()
        if not any(outcome.has_error for outcome in self._outcomes.values()):
            self._journal.clear()
        return [self._outcomes[cell] for cell in self._cells]

    def _schedule(
        self,
        cells: Sequence[Cell],
        task: Callable[[Environment, Cell], Outcome],
        watcher: Watcher | None,
    ) -> None:
        failed = partial(not_run, backend=self._session.backend.name)
        with closing(Scheduler(self._session, cells, task, failed).results()) as stream:
            for outcome in stream:
                if outcome:
                    self._accept(outcome)
                    if watcher:
                        watcher.finished(outcome)
                self._recorder.flush_if_due()

    def _accept(self, outcome: Outcome) -> None:
        self._outcomes[outcome.cell] = outcome
        self._journal.add(outcome)
        self._recorder.add(outcome)

    def _measure(self, environment: Environment, cell: Cell, *, fresh: bool = False) -> Outcome:
        previous = self._recorder.previous(cell)
        inputs = (cell.repro.digest, environment.lock.digest)
        is_new = not previous or (previous.script, previous.lock) != inputs
        how = cell.fresh() if fresh or (is_new and self._new_fresh) else cell
        outcome = measure(self._session, environment, how, previous)
        return self._compared(replace(outcome, cell=cell, is_new=is_new))

    def _confirm(self, environment: Environment, cell: Cell) -> Outcome:
        forked = self._outcomes[cell]
        fresh = Trials(environment, cell, cell.repro.entry).repeat(cell.trials, fork=False)
        if fresh.verdict.differs_from(forked.verdict):
            return self._measure(environment, cell, fresh=True)
        return replace(forked, forked=False)

    def _compared(self, outcome: Outcome) -> Outcome:
        if outcome.unrecorded:
            return outcome
        found = update.changes(self._recorder.previous(outcome.cell), outcome.record)
        return replace(outcome, changes=tuple(found))

    def _unconfirmed_edges(self) -> list[Cell]:
        """The forked cells on both sides of each edge that this run is the first to see."""
        rows: dict[Row, dict[str, Outcome]] = defaultdict(dict)
        for cell, outcome in self._outcomes.items():
            rows[cell.row][cell.tf] = outcome
        unconfirmed = {
            row[tf].cell
            for row in rows.values()
            if any(outcome.is_new for outcome in row.values())
            for tf in ranges.edge_releases({tf: outcome.verdict for tf, outcome in row.items()})
            if row[tf].forked
        }
        return [cell for cell in self._cells if cell in unconfirmed]
