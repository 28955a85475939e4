"""`tfrepro reduce` against shrinkray on the scripts in `failing/`, with the same cores and time.

    python -m benchmarks.reducing FOLDER --shrinkray VENV

Each run is saved in FOLDER and is not repeated, so the two tools can run at different times.
It needs Linux, and the releases that the cases name must be installed already.

VENV holds shrinkray on Python 3.12. Two overrides let it install from wheels and work offline.
One leaves out the library for its language model, which has no wheel. The other takes a pack of
grammars that includes Python's, where later ones download it.

    printf '%s\\n' "llama-cpp-python; sys_platform == 'never'" \\
        tree-sitter-language-pack==0.13.0 > overrides.txt
    uv venv --python 3.12 VENV
    uv pip install --python VENV --only-binary :all: --override overrides.txt \\
        shrinkray==26.9.13.0 ruff
"""

import argparse
import ast
import ctypes
import json
import os
import shlex
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from benchmarks.measures import TFREPRO
from tfrepro import cache
from tfrepro.environments import inventory

SCRIPTS = Path(__file__).with_name("failing")
TOOLS = ("shrinkray", "tfrepro")
CORES = 2
SHORT_ENOUGH = 15
POLL_SECONDS = 0.1
PR_SET_CHILD_SUBREAPER = 36


class Case(NamedTuple):
    """A script and its failure, as the exit status and the output that shrinkray's test expects."""

    name: str
    bad: str
    good: str
    status: int
    output: str

    @property
    def match(self) -> str | None:
        """The pattern for `--match`, which tfrepro needs only if the script exits with 0."""
        return None if self.status else self.output


CASES = [
    Case("house_prices", "2.16", "2.15", 1, "^TypeError: Could not locate function 'mse'"),
    Case("gesture_tflite", "2.16", "2.15", 134, "LLVM ERROR: Failed to infer result type"),
    Case("gated_scorer_check", "2.16", "2.15", 1, "^AssertionError: served scores differ"),
    Case("sensor_shards", "2.13", "2.12", 0, "Error parsing text-format .*SnapshotMetadata"),
    Case("toy_gan", "2.11", "2.10", 1, "^ *KeyError: .The optimizer cannot recognize variable"),
]

# shrinkray asks which grammars were downloaded, which the pack that includes them cannot say.
START_SHRINKRAY = """\
import tree_sitter_language_pack as pack
pack.downloaded_languages = lambda: ["python"]
from shrinkray.__main__ import main
main()
"""
SHRINKRAY_OPTIONS = [
    f"--parallelism={CORES}",
    "--ui=basic",
    "--no-llm",
    "--no-history",
    "--input-type=basename",
    # These failures are certain, so it need not spend runs on finding that out.
    "--assume-deterministic",
    # An upper bound: it fits the timeout to the runs that it sees.
    "--timeout=60",
    # Its limit is on address space, of which TensorFlow reserves far more than it uses.
    "--memory-limit=0",
]
# Most cuts leave bad syntax or an undefined name, which shows without starting TensorFlow.
INTERESTINGNESS_TEST = """\
#!/bin/sh
ulimit -c 0
{ruff} check --isolated --no-cache --silent --select F821 {script} || exit 1
{bad} -I -S -c 'compile(open("{script}", "rb").read(), "", "exec")' || exit 1
{bad} {script} > bad.log 2>&1
[ $? -eq {status} ] && grep -aqE {output} bad.log || exit 1
{good} {script} > good.log 2>&1 && ! grep -aqE {output} good.log || exit 1
"""


class Point(NamedTuple):
    seconds: float
    lines: int
    nodes: int


@dataclass(frozen=True)
class Curve:
    """One tool's run on one script: each size that it came to, and the script that it left."""

    points: list[Point]
    seconds: float
    cpu_seconds: float
    result: str

    @classmethod
    def read(cls, path: Path) -> "Curve":
        fields = json.loads(path.read_text())
        return cls(**fields | {"points": [Point(*point) for point in fields["points"]]})

    def seconds_to(self, size: int, unit: str) -> float | None:
        return next((p.seconds for p in self.points if getattr(p, unit) <= size), None)


def size_of(source: bytes) -> tuple[int, int]:
    """Count lines and syntax nodes, in one layout so that comments and `;` make no difference."""
    tree = ast.parse(source)
    lines = [line for line in ast.unparse(tree).splitlines() if line.strip()]
    return len(lines), sum(1 for _ in ast.walk(tree))


def python_of(release: str) -> Path:
    found = [env.folder for env in inventory.installed() if env.tf.startswith(f"{release}.")]
    if len(found) != 1:
        raise SystemExit(
            f"{inventory.root()} must hold one environment of {release}, not {len(found)}. Set"
            f" TFREPRO_CACHE to a new folder and run any script there with `--tf {release}`."
        )
    return found[0] / "bin/python"


def run_shrinkray(case: Case, script: Path, budget: float, venv: Path) -> Curve:
    test = script.with_name("interesting.sh")
    test.write_text(
        INTERESTINGNESS_TEST.format(
            script=script.name,
            ruff=shlex.quote(str(venv / "bin/ruff")),
            bad=shlex.quote(str(python_of(case.bad))),
            good=shlex.quote(str(python_of(case.good))),
            status=case.status,
            output=shlex.quote(case.output),
        )
    )
    test.chmod(0o755)
    command = [venv / "bin/python", "-c", START_SHRINKRAY, *SHRINKRAY_OPTIONS, test, script]
    # Its trials leave their temporary files behind when it cuts them short.
    return watch(command, {"TMPDIR": str(script.parent)}, script, script, budget)


def run_tfrepro(case: Case, script: Path, budget: float) -> Curve:
    best = script.with_name("reduced.py")
    command = [*TFREPRO, "reduce", script, "--bad", case.bad, "--good", case.good]
    command += ["--match", case.match] if case.match else []
    command += ["--out", best, "--budget", f"{budget:g}"]
    # A cache that shares all but the trials, so that none is known beforehand.
    with TemporaryDirectory() as scratch:
        (own_cache := Path(scratch, cache.NAME)).mkdir()
        for entry in cache.root().iterdir():
            if entry.name != "trials":
                Path(own_cache, entry.name).symlink_to(entry)
        return watch(command, {"TFREPRO_CACHE": str(own_cache)}, script, best, budget)


def watch(
    command: list[str | Path], env: dict[str, str], script: Path, best: Path, budget: float
) -> Curve:
    """Run a reducer until it ends or its time is up, noting each new size of the file `best`."""
    source, log = script.read_bytes(), script.with_name("reducer.log")
    points = [Point(0.0, *size_of(source))]
    cpu_before, started = children_cpu_seconds(), time.monotonic()
    with log.open("wb") as output:
        process = subprocess.Popen(
            command,
            cwd=script.parent,
            env=os.environ | env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        status, elapsed = None, 0.0
        while status is None and elapsed < budget:
            time.sleep(POLL_SECONDS)
            status, elapsed = process.poll(), round(time.monotonic() - started, 1)
            # The file may be missing yet, or half written.
            with suppress(FileNotFoundError, SyntaxError):
                if (latest := best.read_bytes()) and latest != source:
                    size, source = size_of(latest), latest
                    if size != points[-1][1:]:
                        points.append(Point(elapsed, *size))
    finally:
        stop(process)
    if status:
        raise SystemExit(f"{command} exited with {status}:\n{log.read_text(errors='replace')}")
    cpu_seconds = round(children_cpu_seconds() - cpu_before, 1)
    return Curve(points, elapsed, cpu_seconds, source.decode(errors="replace"))


def stop(process: subprocess.Popen[bytes]) -> None:
    """Interrupt a reducer, then end and collect whatever it left running."""
    process.send_signal(signal.SIGINT)
    with suppress(subprocess.TimeoutExpired):
        process.wait(5)
    while left := psutil.Process().children(recursive=True):
        for child in left:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        psutil.wait_procs(left, timeout=1)


def children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def speedups(theirs: Curve, ours: Curve, unit: str) -> list[float]:
    """Their time over ours to each size that they reached, largest first; 0 if we never did."""
    start, *reached = (getattr(point, unit) for point in theirs.points)
    sizes = sorted({size for size in reached if size < start}, reverse=True)
    times = [(theirs.seconds_to(size, unit), ours.seconds_to(size, unit)) for size in sizes]
    return [their_time / our_time if our_time else 0.0 for their_time, our_time in times]


def table(folder: Path) -> Iterator[list[str]]:
    yield [
        "Script",
        "At the start",
        *TOOLS,
        f"tfrepro to {SHORT_ENOUGH} lines",
        "Times faster, by lines",
        "Times faster, by nodes",
    ]
    for case in CASES:
        start = size_of((SCRIPTS / f"{case.name}.py").read_bytes())
        paths = [folder / f"{case.name}.{tool}.json" for tool in TOOLS]
        theirs, ours = curves = [Curve.read(path) if path.exists() else None for path in paths]
        for path, curve in zip(paths, curves, strict=True):
            if curve and curve.points[0][1:] != start:
                raise SystemExit(f"{path} is of another version of the script. Delete it.")
        row = [case.name, "{} lines, {} nodes".format(*start), *map(describe_run, curves)]
        if ours:
            short = ours.seconds_to(SHORT_ENOUGH, "lines")
            row.append(f"{short:.0f} s" if short else "never")
        if ours and theirs:
            row += [describe_speedups(speedups(theirs, ours, unit)) for unit in ("lines", "nodes")]
        yield row


def describe_run(curve: Curve | None) -> str:
    if not curve:
        return "not run"
    last = curve.points[-1]
    return (
        f"{last.lines} lines, {last.nodes} nodes at {last.seconds:.0f} s"
        f" (ran {curve.seconds:.0f} s on {curve.cpu_seconds / curve.seconds:.1f} cores)"
    )


def describe_speedups(ratios: list[float]) -> str:
    if not ratios:
        return "shrinkray cut nothing"
    return f"{min(ratios):.1f} at least, {ratios[-1]:.1f} to shrinkray's smallest"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    names = [case.name for case in CASES]
    parser.add_argument("folder", type=Path, help="where the runs are saved")
    parser.add_argument("--shrinkray", type=Path, metavar="VENV")
    parser.add_argument("--tools", nargs="*", choices=TOOLS, default=TOOLS)
    parser.add_argument("--cases", nargs="+", choices=names, default=names)
    parser.add_argument("--seconds", type=float, default=600, help="for each tool and script")
    args = parser.parse_args()

    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    # Adopt orphaned trials, so that their CPU time is counted and none outlives its run.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    args.folder.mkdir(parents=True, exist_ok=True)
    for case in (case for case in CASES if case.name in args.cases):
        for tool in args.tools:
            saved = args.folder / f"{case.name}.{tool}.json"
            if saved.exists():
                continue
            if tool == "shrinkray" and not args.shrinkray:
                parser.error("give --shrinkray VENV, or leave it out with --tools tfrepro")
            with TemporaryDirectory() as folder:
                script = Path(shutil.copy(SCRIPTS / f"{case.name}.py", folder))
                if tool == "shrinkray":
                    curve = run_shrinkray(case, script, args.seconds, args.shrinkray.absolute())
                else:
                    curve = run_tfrepro(case, script, args.seconds)
            saved.write_text(json.dumps(asdict(curve)))
    for row in table(args.folder):
        print(*row, sep=" | ")


if __name__ == "__main__":
    main()
