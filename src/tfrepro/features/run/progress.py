"""A run's progress on standard error: a line for each cell, under a live bar on a terminal."""

import logging
import shutil

from rich.progress import BarColumn, MofNCompleteColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from tfrepro import cache
from tfrepro.console import Terminal, count
from tfrepro.execution.estimate import Estimate
from tfrepro.features.run.outcome import Outcome
from tfrepro.features.run.text import word_for
from tfrepro.planning.cells import Cell
from tfrepro.record.text.terminal import STYLES
from tfrepro.verdicts.judge import Verdict

log = logging.getLogger("tfrepro")


class Progress:
    """Shows a run's outcomes as they come."""

    def __init__(self, out: Terminal) -> None:
        self._out = out
        columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
        self._bar = Bar(*columns, console=self._out.console, transient=True, redirect_stdout=False)
        self._seen: set[Cell] = set()
        self._total = 0

    def starting(self, cells: int, estimate: Estimate) -> None:
        """Say how much there is to do, and show the bar."""
        text = f"{count(cells, 'run')} to do in {count(estimate.needed, 'environment')}"
        if estimate.to_build:
            download, disk = (max(gb, 0.1) for gb in (estimate.download_gb, estimate.disk_gb))
            text += (
                f"; {estimate.to_build} to build: up to about {download:.1f} GB to"
                f" download and {disk:.1f} GB of disk (the cache is {cache.root()})"
            )
        log.info(f"{text}." if cells else "Nothing needs running.")
        if cells and (free := shutil.disk_usage(cache.folder()).free / 1e9) < estimate.disk_gb:
            log.warning("Only %.1f GB is free; --drop-envs keeps few environments at a time.", free)
        self._total = cells
        self._task = self._bar.add_task("", total=cells)
        if self._out.console.is_terminal and log.isEnabledFor(logging.INFO):
            self._bar.start()

    def finished(self, outcome: Outcome) -> None:
        """Print one cell's verdict."""
        cell, record = outcome.cell, outcome.record
        if cell.skip or not log.isEnabledFor(logging.INFO):
            return
        suffix = " (checked in a fresh process)" if cell in self._seen else ""
        if record.verdict is Verdict.FLAKY:
            suffix = f" ({record.failed} of {record.trials} trials){suffix}"
        self._seen.add(cell)
        self._bar.update(self._task, completed=len(self._seen))
        counter = f"[{len(self._seen):>{len(str(self._total))}}/{self._total}]"
        verdict = (f"{word_for(record.verdict, outcome.kind_of_script):<5}", STYLES[record.verdict])
        self._out.say(f"{counter} {cell.tf:<7} ", verdict, f" {cell.name}{suffix}")

    def close(self) -> None:
        """Take the bar away."""
        self._bar.live.stop()
