"""A run's progress on standard error: a line for each event, under a live bar on a terminal."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from tfrepro import cache
from tfrepro.execution.estimate import Estimate
from tfrepro.planning.cells import Cell
from tfrepro.render.terminal import STYLES, Terminal
from tfrepro.verdicts.judge import Verdict
from tfrepro.workflows.run.outcome import Outcome


class Progress:
    def __init__(self) -> None:
        self._out = Terminal(sys.stderr)
        self._bar = Bar(
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            console=self._out.console,
            transient=True,
            disable=not self._out.console.is_terminal,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task("")
        self._seen: set[Cell] = set()
        self._total = 0

    def note(self, text: str) -> None:
        self._out.say((text, "dim"))

    def announce(self, cells: int, estimate: Estimate) -> None:
        text = f"{_count(cells, 'cell')} to run in {_count(estimate.needed, 'environment')}"
        if not estimate.to_build:
            self._out.say(f"{text}." if cells else "Nothing needs running.")
            return
        self._out.say(
            f"{text}; {estimate.to_build} to build: up to about {estimate.download_gb:.1f} GB to"
            f" download and {estimate.disk_gb:.1f} GB of disk (the cache is {cache.root()})."
        )
        if (free := shutil.disk_usage(cache.folder()).free / 1e9) < estimate.disk_gb:
            advice = "--drop-envs keeps only a few environments at a time"
            self._out.say((f"Only {free:.1f} GB is free there; {advice}.", "yellow"))

    @contextmanager
    def running(self, total: int) -> Iterator[None]:
        self._total = total
        self._bar.update(self._task, total=total)
        if self._bar.disable:
            yield
            return
        with self._bar:
            yield

    def outcome(self, outcome: Outcome) -> None:
        cell, record = outcome.cell, outcome.record
        if cell.skip:
            return
        suffix = " (checked in a fresh process)" if cell in self._seen else ""
        if record.verdict is Verdict.FLAKY:
            suffix = f" ({record.failed} of {record.trials} trials){suffix}"
        self._seen.add(cell)
        self._bar.update(self._task, completed=len(self._seen))
        counter = f"[{len(self._seen):>{len(str(self._total))}}/{self._total}]"
        verdict = (f"{record.verdict.value:<5}", STYLES[record.verdict])
        self._out.say(f"{counter} {cell.tf:<7} ", verdict, f" {cell.name}{suffix}")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
