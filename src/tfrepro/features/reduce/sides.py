"""Running versions of a script on the release where it fails, and on the one where it passes."""

import os
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path

from tfrepro.execution import trial_cache
from tfrepro.execution.environment import Environment
from tfrepro.execution.session import Session
from tfrepro.features.reduce.edits.privacy import Privacy
from tfrepro.planning.cells import Cell
from tfrepro.running.trials import judge_trial, trial_of
from tfrepro.verdicts.judge import Judgement, Verdict
from tfrepro.worker.protocol import Observation, Script, Trial


@dataclass(eq=False)
class Side:
    """The bad or the good release, ready to run versions of the script.

    Every observation goes into the trial cache, so repeating a command runs no trial twice.
    """

    session: Session
    cell: Cell
    environment: Environment
    # The part of the cache key that covers the files which the script names by absolute paths.
    outside: str
    privacy: Privacy
    ran: int = 0
    reused: int = 0
    left_out: list[Path] = field(default_factory=list)
    _counting: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        trial = trial_of(self.cell, None)
        self.original = replace(trial, confined=self.session.can_confine, keep_stack=True)

    @property
    def script(self) -> Script:
        """The script as the user gave it."""
        assert isinstance(self.original.program, Script)
        return self.original.program

    def leave_out(self, path: Path) -> None:
        """Keep an output file out of the trials, so that rewriting it does not change their key."""
        beside = os.path.relpath(path.resolve(), self.cell.repro.path.resolve().parent)
        name = os.path.normpath(Path(self.script.name).parent / beside)
        files = {key: content for key, content in self.original.files.items() if key != name}
        modes = {key: mode for key, mode in self.original.modes.items() if key != name}
        self.original = replace(self.original, files=files, modes=modes)
        self.left_out.append(path)

    def observe(self, trial: Trial, number: int = 0) -> Observation:
        """Get the observation of a trial; a higher `number` asks for another run of it."""
        path = self.cache_path(trial, number)
        if cached := trial_cache.read(path):
            seen = cached[0]
        else:
            # Not `run`, which would try each crash and hang again in a fresh process.
            seen = self.environment.observe(trial, self.cell.repro.id)
            trial_cache.add(path, seen)
        with self._counting:
            if cached:
                self.reused += 1
            else:
                self.ran += 1
        return seen

    def cache_path(self, trial: Trial, number: int = 0) -> Path:
        """Name the file in the trial cache for one run of a trial."""
        return self.session.cached_trials(self.environment.lock, trial, f"{self.outside} {number}")

    def forget(self, trial: Trial, runs: int = 1) -> None:
        """Drop a trial from the cache, since the user may fix what went wrong and try again."""
        for number in range(runs):
            self.cache_path(trial, number).unlink(missing_ok=True)

    def judge(self, seen: Observation) -> Judgement:
        """Judge an observation as `tfrepro run` would."""
        return judge_trial(self.cell, seen)

    def has_passed(self, seen: Observation) -> bool:
        """Say whether a run has passed, with no write that the confinement had to refuse."""
        return self.judge(seen).verdict is Verdict.PASS and not seen.refused_write

    def detail(self, seen: Observation) -> str:
        """Say in one line how a run has ended, without the private texts that its error quotes."""
        detail = self.judge(seen).describe(can_run_in_place=False)
        return self.privacy.with_trace(seen.trace).mask_detail(detail)
