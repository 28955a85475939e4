"""One run, from a list of cells to their outcomes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

from tfrepro.execution.backends.client import Worker
from tfrepro.execution.scheduler import Scheduler, Task
from tfrepro.execution.session import Environment, Lab
from tfrepro.planning.cells import Cell, Row
from tfrepro.results import ranges, update
from tfrepro.verdicts.judge import Verdict
from tfrepro.workflows.run import trials
from tfrepro.workflows.run.journal import Journal
from tfrepro.workflows.run.outcome import Outcome, skipped
from tfrepro.workflows.run.recorder import Recorder


class Run:
    def __init__(
        self,
        cells: Sequence[Cell],
        lab: Lab,
        recorder: Recorder,
        *,
        jobs: int,
        on_outcome: Callable[[Outcome], None] = lambda _: None,
        # For a run that cannot come back to the edges of a new row, or cannot see them.
        new_cells_fresh: bool = False,
    ) -> None:
        self._cells = cells
        self._lab = lab
        self._recorder = recorder
        self._jobs = jobs
        self._on_outcome = on_outcome
        self._new_cells_fresh = new_cells_fresh
        self._journal = Journal(cells, lab)
        self._outcomes: dict[Cell, Outcome] = {}

    def resume(self) -> int:
        """Take over what the same plan finished before it was stopped; return how many cells."""
        for outcome in self._journal.restore():
            self._outcomes[outcome.cell] = outcome
            self._recorder.add(outcome)
        return len(self._outcomes)

    @property
    def to_run(self) -> list[Cell]:
        return [cell for cell in self._cells if not cell.skip and cell not in self._outcomes]

    def execute(self) -> list[Outcome]:
        if not self._outcomes:
            self._journal.clear()
        try:
            for cell in self._cells:
                if cell.skip:
                    self._accept(self._compared(skipped(cell, self._lab.backend.name)))
            self._schedule(self.to_run, self._measure)
            while unconfirmed := self._unconfirmed_edges():
                self._schedule(unconfirmed, self._confirm)
        finally:
            self._recorder.flush()
        outcomes = [self._outcomes[cell] for cell in self._cells]
        if all(outcome.verdict is not Verdict.ERROR for outcome in outcomes):
            self._journal.clear()
        return outcomes

    def _schedule(self, cells: Sequence[Cell], task: Task) -> None:
        stream = Scheduler(self._lab, cells, task, self._jobs).outcomes()
        with closing(stream):
            for outcome in stream:
                if outcome:
                    self._accept(outcome)
                self._recorder.flush_if_due()

    def _accept(self, outcome: Outcome) -> None:
        self._outcomes[outcome.cell] = outcome
        self._journal.add(outcome)
        self._recorder.add(outcome)
        self._recorder.flush_if_due()
        self._on_outcome(outcome)

    def _measure(
        self, environment: Environment, worker: Worker, cell: Cell, *, fresh: bool = False
    ) -> Outcome:
        previous = self._recorder.previous(cell)
        is_new = not previous or (previous.script, previous.lock) != (
            cell.repro.digest,
            environment.lock.digest,
        )
        fresh = fresh or (is_new and self._new_cells_fresh)
        outcome = trials.measure(
            self._lab, environment, worker, cell.fresh() if fresh else cell, previous
        )
        return self._compared(replace(outcome, cell=cell, is_new=is_new))

    def _confirm(self, environment: Environment, worker: Worker, cell: Cell) -> Outcome:
        forked = self._outcomes[cell]
        fresh = trials.Trials(cell, worker).repeat(cell.repro.entry, cell.trials, fork=False)
        if fresh.verdict.differs_from(forked.verdict):
            return self._measure(environment, worker, cell, fresh=True)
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
