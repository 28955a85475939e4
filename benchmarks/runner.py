"""The runner's speed and memory, each beside its baseline."""

import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from benchmarks.measures import CHECKOUT, RELEASE, TFREPRO, Row, seconds
from tfrepro import cache
from tfrepro.environments import installer, interpreters
from tfrepro.environments.locks.store import Locks
from tfrepro.environments.releases import find_releases
from tfrepro.planning.cells import Cell, plan
from tfrepro.planning.options import Options
from tfrepro.project.suite import Suite
from tfrepro.record.surveys.packages.pairs import PackageRecord

SUITE = Suite.find(CHECKOUT)
NOX = [sys.executable, "-m", "nox", "-f", Path(__file__).with_name("plain_noxfile.py")]
ONE_JOB = ["--tf", RELEASE, "--variant", "default", "--no-workarounds", "--jobs", "1"]
QUICK = 20
TURNS = 3
EMPTY_REPRO = """\
# /// script
# [tool.tfrepro]
# title = "Nothing"
# match = "never"
# ///
import tensorflow
def reproduce(): pass
"""


class Baseline(NamedTuple):
    """Seconds under plain nox: in all, and for each script after its import."""

    total: float
    own: tuple[float, ...]


def forkable_cells() -> list[Cell]:
    """The catalogue's forkable repros that need only TensorFlow, and run once each."""
    cells = plan(
        SUITE.repros,
        find_releases(SUITE, RELEASE),
        SUITE.matrix,
        Options(variant="default"),
        PackageRecord(SUITE).fits,
    )
    return [
        cell
        for cell in cells
        if cell.may_fork and not cell.skip and cell.trials == 1
        if cell.repro.dependencies == ("tensorflow",)
        if cell.repro.kind not in ("leak", "slowdown", "memory")
    ]


def warm() -> Iterator[Row]:
    # Forking saves the import and costs a little for each cell, so the gain depends on the scripts.
    every = forkable_cells()
    seconds(_run_command(every))
    forked, plain = _in_turns(every)
    yield from _warm_rows(f"All {len(every)} forkable repros", forked, plain)
    by_own_time = sorted(zip(plain.own, every, strict=True), key=lambda pair: pair[0])
    quick = [cell for _, cell in by_own_time[:QUICK]]
    yield from _warm_rows(f"The {len(quick)} quickest", *_in_turns(quick))


def _in_turns(cells: list[Cell]) -> tuple[float, Baseline]:
    """Our mean time for all the cells, and the baseline's, which runs a few after each of our runs.

    A shared machine's speed drifts by more than the margins here, so both sides must feel it alike.
    """
    python = installer.folder_for(Locks(SUITE).get(cells[0].spec)) / "bin/python"
    scripts, ours, theirs = [cell.repro.path for cell in cells], [], []
    step = math.ceil(len(scripts) / TURNS)
    with TemporaryDirectory() as folder:
        log = Path(folder, "times")
        session = [*NOX, "-s", "warm", "--", python, log]
        for start in range(0, len(scripts), step):
            ours.append(seconds(_run_command(cells)))
            # Less nox's own start, which a real matrix would pay only once.
            theirs.append(seconds([*session, *scripts[start : start + step]]) - seconds(session))
        own = tuple(map(float, log.read_text().split()))
    return statistics.mean(ours), Baseline(sum(theirs), own)


def _warm_rows(name: str, forked: float, baseline: Baseline) -> Iterator[Row]:
    faster = baseline.total / forked
    yield Row(
        f"{name}, {statistics.mean(baseline.own):.2f} s each, warm,"
        " against nox starting a process for each",
        f"{forked:.1f} s against {baseline.total:.1f} s: {faster:.1f} times faster",
        "5 times",
        faster >= 5,
    )


def cold() -> Iterator[Row]:
    cell = forkable_cells()[0]
    lock = Locks(SUITE).committed_path(cell.spec)
    # The baseline is given its interpreter; tfrepro has to fetch its own.
    python = interpreters.executable(SUITE.matrix.exact_python(cell.spec.python))
    with TemporaryDirectory(dir=cache.folder()) as folder:
        env = {**os.environ, "TFREPRO_CACHE": f"{folder}/cache"}
        ours = seconds(_run_command([cell]), env=env)
        session = ["-s", "cold", "--force-python", python, "--envdir", f"{folder}/nox"]
        baseline = seconds([*NOX, *session, "--", lock, cell.repro.path])
    yield Row(
        "An empty cache to the first verdict, against nox with venv and pip",
        f"{ours:.1f} s against {baseline:.1f} s: {baseline / ours:.1f} times faster",
        "3 times",
        baseline / ours >= 3,
    )


def scale() -> Iterator[Row]:
    (few, _), (many, peak_mb) = (_run_empty_repros(count) for count in (100, 1000))
    yield Row(
        "A cell among 1,000 empty forked repros, against one among 100",
        f"{many * 1000:.0f} ms against {few * 1000:.0f} ms",
        "no higher, and 50 ms",
        many <= min(few, 0.05),
    )
    yield Row("The harness's memory in that run", f"{peak_mb:.0f} MB", "250 MB", peak_mb < 250)


def startup() -> Iterator[Row]:
    traceback = CHECKOUT / "tests/features/diagnose/logs/untracked-2.8.txt"
    stack = ["stack", "2.15", "--with", "tensorflow-probability"]
    api = ["api", "keras.engine.base_layer.Layer"]
    for command in (["--help"], ["list"], ["diagnose", traceback], stack, api):
        taken = statistics.median(seconds([*TFREPRO, *command]) for _ in range(5))
        yield Row(f"`tfrepro {command[0]}`, median of 5", f"{taken:.2f} s", "1 s", taken < 1)


def _run_command(cells: list[Cell]) -> list[str]:
    return [*TFREPRO, "run", *(cell.repro.id for cell in cells), *ONE_JOB]


def _run_empty_repros(count: int) -> tuple[float, float]:
    """Seconds for each cell, import and recording included, and the harness's peak megabytes."""
    with TemporaryDirectory() as folder:
        Path(folder, "repros").mkdir()
        for number in range(count):
            Path(folder, "repros", f"empty_{number}.py").write_text(EMPTY_REPRO)
        command = [*TFREPRO, "run", "--tf", RELEASE, "--jobs", "1"]
        quiet, started, peak = subprocess.DEVNULL, time.perf_counter(), 0
        with psutil.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.02)
        if process.returncode:
            raise SystemExit(f"{count} empty repros exited with {process.returncode}")
        return (time.perf_counter() - started) / count, peak / 1e6
