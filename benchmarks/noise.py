"""Whether `--measure time` tells a slowdown from the noise of a busy machine.

One release is measured against itself, with the same work on both sides or with half as much again
on one. Run it with `python -m benchmarks.noise`; `--load 0` is for a machine that is busy already.
It is no part of `nox -s bench`, which needs an idle machine.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.measures import Row
from tfrepro.environments.releases import find_release
from tfrepro.execution.session import Session
from tfrepro.planning.cells import plan_cell
from tfrepro.planning.options import Options
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.running.measuring.bench import Bench
from tfrepro.verdicts.measures import Measure

# An old release, since it is the quickest to import and each run takes many trials.
RELEASE = "2.0.4"
RUNS = 20
WORK = """\
import os
import tensorflow as tf

x = tf.ones((32, 32))
for _ in range(int(4000 * float(os.environ["WORK"]))):
    x = tf.tanh(tf.matmul(x, x))
"""
# A steady load would slow both sides alike. This one comes and goes.
LOAD = """\
import random, time
while True:
    end = time.monotonic() + random.uniform(0.2, 4)
    while time.monotonic() < end:
        pass
    time.sleep(random.uniform(0, 2))
"""


def rows(load: int, factors: tuple[float, ...]) -> Iterator[Row]:
    with ExitStack() as stack:
        for _ in range(load):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", LOAD]))
            stack.callback(process.kill)
        script = Path(stack.enter_context(tempfile.TemporaryDirectory()), "work.py")
        script.write_text(WORK)
        for factor in factors:
            yield _row(script, factor)


def _row(script: Path, factor: float) -> Row:
    suite = Suite.find()
    (repro,) = suite.catalogue.select([str(script)])
    release, fits = find_release(suite, RELEASE), Record(suite).packages.fits
    cell = plan_cell(repro, None, release, suite.matrix, Options(measure="time"), fits)
    findings, rounds = Counter[str](), []
    for _ in range(RUNS):
        with Session(suite) as session:
            bench = Bench(session, Measure("time"), None)
            before = bench.place("before", cell.with_env({"WORK": "1", "SIDE": "before"}))
            after = bench.place("after", cell.with_env({"WORK": str(factor), "SIDE": "after"}))
            found = bench.settle(before, after)
        assert found, (before.judgement.detail, after.judgement.detail)
        print(f"{factor}: {found.finding}, {found.ratio}, {found.rounds} rounds", file=sys.stderr)
        findings[found.finding] += 1
        rounds.append(found.rounds)
    value = (
        f"{findings['changed']} changed, {findings['same']} the same and {findings['unclear']} not"
        f" settled, in a median of {median(rounds):g} rounds"
    )
    if factor == 1:
        measure = f"{RUNS} runs of a release against itself, on a busy machine"
        return Row(measure, value, "none changed", not findings["changed"])
    measure = f"{RUNS} runs with {factor} times the work on one side"
    return Row(measure, value, f"{RUNS - 1} changed", findings["changed"] >= RUNS - 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--load", type=int, default=3, help="how many busy processes to start")
    parser.add_argument("--factor", type=float, action="append", help="1 and 1.5 by default")
    chosen = parser.parse_args()
    for row in rows(chosen.load, tuple(chosen.factor or (1.0, 1.5))):
        print(row)
