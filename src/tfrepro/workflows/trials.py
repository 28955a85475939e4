"""From a cell to its trials, and from their observations to judgements."""

from dataclasses import replace

from tfrepro.execution.environment import Environment
from tfrepro.planning.cells import DEFAULT_MEMORY_MB, Cell
from tfrepro.project.catalogue import workspace
from tfrepro.verdicts.judge import Judgement, Verdict, combine, judge, output_patterns
from tfrepro.worker.protocol import Ending, Observation, Script, Trial

# A bug that shows one time in ten survives thirty trials unseen about one time in twenty-five.
TRIALS_TO_CLEAR_FLAKY = 30


def trial_of(cell: Cell, entry: str | None, *, fork: bool = False) -> Trial:
    """Describe one run of the cell's script, or of one of its functions."""
    repro = cell.repro
    return Trial(
        Script(repro.path.with_suffix(".py").name, repro.source, entry),
        workspace.files_of(repro),
        env=cell.env,
        patterns=output_patterns(cell.signatures),
        device=cell.options.device,
        fork=fork,
        timeout=cell.timeout,
        memory_mb=cell.options.memory_mb,
    )


def judge_trial(cell: Cell, seen: Observation) -> Judgement:
    """Judge one observation of the cell's script."""
    # Being stopped sooner than the repro asks is not its hang.
    cut_short = seen.ending is Ending.TIMED_OUT and limits_decided(cell, seen)
    signatures = [s for s in cell.signatures if not (s.hang and cut_short)]
    clues = cell.repro.settings.diagnose.clues
    return judge(seen, signatures, plain=cell.repro.is_plain, clues=clues)


def limits_decided(cell: Cell, seen: Observation) -> bool:
    """Say whether the trial might have ended otherwise without `--timeout` or `--memory`."""
    usual = replace(cell, options=replace(cell.options, timeout=None)).timeout
    if seen.ending is Ending.TIMED_OUT:
        return cell.timeout < usual
    if seen.ending is Ending.OUT_OF_MEMORY:
        return cell.options.memory_mb < DEFAULT_MEMORY_MB
    # CUDA's libraries alone pass the usual limit, so a GPU's record is made with a higher one.
    needed_memory = seen.peak_mb > DEFAULT_MEMORY_MB and cell.options.device == "cpu"
    return needed_memory or usual < min(cell.timeout, seen.seconds)


class Trials:
    """Runs one function of a cell's script, and keeps what was seen."""

    def __init__(self, environment: Environment, cell: Cell, entry: str | None) -> None:
        self.seen: list[Observation] = []
        self._environment = environment
        self._cell = cell
        self._entry = entry

    def repeat(self, count: int, *, fork: bool) -> Judgement:
        """Run `count` more trials, and judge them together."""
        cell, trial = self._cell, trial_of(self._cell, self._entry, fork=fork)
        name = ".".join(filter(None, (*cell.row, self._entry)))
        seen = [self._environment.run(trial, name, checked=cell.needs_health) for _ in range(count)]
        self.seen += seen
        return combine([judge_trial(cell, each) for each in seen])

    def confirm(self, recorded: Verdict | None) -> Judgement:
        """Find the verdict, from fresh processes if it contradicts the record."""
        cell = self._cell
        result = self.repeat(cell.trials, fork=cell.may_fork)
        if cell.may_fork and recorded and result.verdict.differs_from(recorded):
            self.seen.clear()
            result = self.repeat(cell.trials, fork=False)
        if recorded is Verdict.FLAKY:
            enough = max(TRIALS_TO_CLEAR_FLAKY, 3 * cell.trials)
            while result.verdict is Verdict.PASS and result.trials < enough:
                result = combine([result, self.repeat(1, fork=False)])
        return result
