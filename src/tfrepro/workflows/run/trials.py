"""Running one cell's trials and workarounds, and checking surprises before they are believed."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tfrepro import cache
from tfrepro.execution.backends.client import Worker
from tfrepro.execution.gpu import GpuWitness
from tfrepro.execution.session import Environment, Lab
from tfrepro.planning.cells import Cell
from tfrepro.project.catalogue.repro import PIN_WORKAROUND
from tfrepro.results.model import CellRecord, EnvironmentRecord
from tfrepro.verdicts.judge import Judgement, Verdict, combine, judge, output_patterns
from tfrepro.worker.protocol import Ending, Job, Observation
from tfrepro.workflows.run.outcome import Outcome, record_of

# A bug that shows one time in ten survives thirty trials unseen about one time in twenty-five.
TRIALS_TO_CLEAR_FLAKY = 30


def log_folder() -> Path:
    return cache.root() / "logs"


class Trials:
    """Runs the functions of one cell's script on one worker."""

    def __init__(self, cell: Cell, worker: Worker) -> None:
        self.forked = False
        self._cell = cell
        self._worker = worker
        self._witness = GpuWitness(worker, cell.spec.label)

    def once(self, entry: str | None, *, fork: bool) -> Judgement:
        cell, repro = self._cell, self._cell.repro
        job = Job(
            filename=repro.path.with_suffix(".py").name,
            source=repro.source,
            entry=entry,
            helpers=repro.helpers,
            origin=str(repro.path),
            env=cell.env,
            patterns=output_patterns(cell.signatures),
            device=cell.options.device,
            fork=fork,
            timeout=cell.timeout,
            memory_mb=cell.options.memory_mb,
        )
        seen = self._worker.run(job)
        if seen.forked and seen.ending not in (Ending.FINISHED, Ending.RAISED):
            # A crash or a hang may be the fork's doing.
            seen = self._worker.run(replace(job, fork=False))
        self.forked |= seen.forked and entry == repro.entry
        self._log(entry, seen)
        if job.device == "gpu":
            self._witness.vouch_for(seen)
        clues = repro.settings.diagnose.clues
        return judge(seen, cell.signatures, plain=repro.is_plain, clues=clues)

    def repeat(self, entry: str | None, count: int, *, fork: bool) -> Judgement:
        return combine([self.once(entry, fork=fork) for _ in range(count)])

    def confirm(self, entry: str | None, recorded: Verdict | None) -> Judgement:
        """The verdict, from fresh processes if it contradicts the record."""
        cell = self._cell
        result = self.repeat(entry, cell.trials, fork=cell.may_fork)
        if cell.may_fork and recorded and result.verdict.differs_from(recorded):
            self.forked &= entry != cell.repro.entry
            result = self.repeat(entry, cell.trials, fork=False)
        if recorded is Verdict.FLAKY:
            enough = max(TRIALS_TO_CLEAR_FLAKY, 3 * cell.trials)
            while result.verdict is Verdict.PASS and result.trials < enough:
                result = combine([result, self.once(entry, fork=False)])
        return result

    def _log(self, entry: str | None, seen: Observation) -> None:
        cell = self._cell
        parts = (*cell.row, entry if entry != cell.repro.entry else None, "log")
        path = log_folder() / cell.spec.label.replace(" ", "") / ".".join(filter(None, parts))
        # A log is a courtesy: losing one must not lose the verdict.
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(seen.output, encoding="utf-8")


def measure(
    lab: Lab, environment: Environment, worker: Worker, cell: Cell, previous: CellRecord | None
) -> Outcome:
    lock = environment.lock
    described = EnvironmentRecord(python=lock.python, packages=lock.versions)
    if cell.needs_health:
        health = lab.health(environment, worker, fork=cell.may_fork)
        described = described.model_copy(update=vars(health))

    trials = Trials(cell, worker)
    result = trials.confirm(cell.repro.entry, previous.verdict if previous else None)
    recorded = {name: w.verdict for name, w in (previous.workarounds if previous else {}).items()}
    workarounds = {
        name: trials.confirm(name, recorded.get(name))
        for name in cell.repro.workarounds
        if name != PIN_WORKAROUND and cell.options.workarounds
    }
    if cell.pinned and result.verdict.shows_bug:
        with lab.open(cell.pinned) as pinned, pinned.worker() as its_worker:
            in_pinned = Trials(replace(cell.fresh(), spec=cell.pinned), its_worker)
            workarounds[PIN_WORKAROUND] = in_pinned.confirm(
                cell.repro.entry, recorded.get(PIN_WORKAROUND)
            )
    record = record_of(cell, result, lab.backend.name, lock, workarounds)
    return Outcome(cell, record, described, forked=trials.forked)
