"""From a cell to its trials, and from their observations to judgements."""

import os
import re
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from packaging.utils import canonicalize_name

from tfrepro.environments.locks.format import Lock
from tfrepro.execution.environment import Environment
from tfrepro.planning.cells import Cell
from tfrepro.planning.options import DEFAULT_MEMORY_MB, Options
from tfrepro.project.catalogue import helpers, workspace
from tfrepro.project.catalogue.copy import Copy
from tfrepro.project.catalogue.repro import Repro
from tfrepro.verdicts import incidental
from tfrepro.verdicts.judge import Judgement, Verdict, combine, judge
from tfrepro.worker.protocol import Ending, Observation, Runner, Script, Trial

# A bug that shows one time in ten survives thirty trials unseen about one time in twenty-five.
TRIALS_TO_CLEAR_FLAKY = 30
# A script reaches the versions of these through TensorFlow, without importing them.
_BEHIND_TENSORFLOW = ("keras", "tf-keras")


def trial_of(cell: Cell, entry: str | None, *, fork: bool = False) -> Trial:
    """Describe one run of the cell's script, or of one of its functions."""
    options, trial = cell.options, cell.project_trial or _script_trial(cell, entry)
    patterns = [(s.pattern, s.kind == "exception") for s in cell.signatures if s.pattern]
    return replace(
        trial,
        env=trial.env | cell.env,
        patterns=[pattern for pattern, in_message in patterns if not in_message],
        message_patterns=[pattern for pattern, in_message in patterns if in_message],
        keep_stdout=options.compare == "output",
        device=options.device,
        fork=fork,
        timeout=cell.timeout,
        memory_mb=options.memory_mb,
    )


def _script_trial(cell: Cell, entry: str | None) -> Trial:
    repro, options = cell.repro, cell.options
    place = workspace_of(repro, options)
    name = place.script.with_suffix(".py") if repro.cells else place.script
    installed = list(helpers.ALWAYS_INSTALLED)
    cells = list(repro.cells) if repro.runner is Runner.IPYTHON else []
    if cells:
        name = place.script.with_name(f".{name.name}")
    copy = Copy() if options.in_place else place.read(repro)
    return Trial(
        Script(
            str(name), repro.source, entry, [*options.arguments], repro.runner, cells, installed
        ),
        copy.files,
        links=copy.links,
        modes=copy.modes,
        env=_variables(cell, place),
        cwd=str(place.cwd),
        in_place=str(place.root) if options.in_place else None,
        incomplete_folders=list(place.incomplete_folders),
    )


def _variables(cell: Cell, place: workspace.Workspace) -> dict[str, str]:
    variables = {}
    if cell.options.in_place or (not cell.is_recordable and any(map(os.path.isdir, place.outside))):
        # It may import from the user's real folders.
        variables["PYTHONDONTWRITEBYTECODE"] = "1"
    if cell.options.compare:
        # The order of a set must be seen to vary, for it differs between Pythons.
        variables["PYTHONHASHSEED"] = "random"
    return variables


def notices_before(repro: Repro, options: Options) -> list[str]:
    """List what to know before a script runs. Raises `InputError` if it cannot be copied."""
    notices = [*options.notices, *repro.notices]
    if left_out := workspace_of(repro, options).left_out:
        more = f" and {len(left_out) - 1} more" if len(left_out) > 1 else ""
        notices.append(
            f"{repro.path.name}: too much lies near it to copy, so its trials lack"
            f" '{os.path.relpath(left_out[0])}'{more}, apart from what it names;"
            " `tfrepro run --in-place` runs it in your own folder"
        )
    return notices


def workspace_of(repro: Repro, options: Options) -> workspace.Workspace:
    """Place a script in the user's tree, as seen from the working directory."""
    typed = (*options.arguments, *(value for _, value in options.env))
    return workspace.choose(repro, typed, Path.cwd(), options.in_place)


def judge_trial(cell: Cell, seen: Observation) -> Judgement:
    """Judge one observation of the cell's script."""
    repro = cell.repro
    # Being stopped sooner than the repro asks is not its hang.
    cut_short = seen.ending is Ending.TIMED_OUT and limits_decided(cell, seen)
    found = judge(
        seen,
        [s for s in cell.signatures if not (s.hang and cut_short)],
        plain=repro.is_plain,
        clues=repro.settings.diagnose.clues,
        under_pytest=cell.project_trial is not None or seen.running is not None,
        idle=repro.idle,
        incomplete=repro.incomplete,
        find_own=partial(helpers.find_own, script=repro.path),
    )
    match = cell.options.match or ""
    # The first of the patterns is the text as it was written.
    matched_only_as_a_pattern = list(seen.matches) == [match] and match != cell.options.patterns[0]
    if matched_only_as_a_pattern and re.search(r"[|[]", match):
        notice = "--match was found as a regular expression, and not as it is written"
        found = replace(found, notices=(*found.notices, notice))
    return found


def observe(environment: Environment, trial: Trial, name: str, *, checked: bool) -> Observation:
    """Run a trial. The times that it prints are marked now, as it may be compared days later."""
    started = time.time()
    seen = environment.run(trial, name, checked=checked)
    return replace(seen, stdout=incidental.without_the_clock(seen.stdout, started, time.time()))


def output_of(cell: Cell, seen: Observation, lock: Lock) -> str | None:
    """Give what `--compare output` compares; None unless the trial has passed or failed."""
    found = judge_trial(cell, seen) if cell.options.compare else None
    if found is None or not found.verdict.is_conclusive:
        return None
    imported = set(map(canonicalize_name, cell.repro.imports))
    installed = [lock.python, lock.tf]
    for name, version in lock.versions.items():
        if name in imported or name in _BEHIND_TENSORFLOW:
            installed.append(version)
    output = incidental.without_the_set_up(seen.stdout, installed)
    if not found.detail:
        return output
    return "\n".join(
        filter(None, [output.removesuffix("\n"), f"[{found.verdict}: {found.detail}]"])
    )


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
        checked = cell.needs_health
        seen = [observe(self._environment, trial, name, checked=checked) for _ in range(count)]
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
