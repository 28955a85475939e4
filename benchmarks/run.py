"""`nox -s bench [-- NAME ...]`: prints a Markdown table, and exits 1 if a target is missed."""

import sys
from collections.abc import Iterator

from benchmarks import docker_ratio, names, project, runner, scan_memory, site_scale
from benchmarks.measures import Row
from tfrepro.errors import HarnessError, suggest


def docker() -> Iterator[Row]:
    ids = [cell.repro.id for cell in runner.forkable_cells()[: runner.QUICK]]
    try:
        found = docker_ratio.compare([*ids, *runner.ONE_JOB])
    except HarnessError as absence:
        print(f"Docker was not measured: {absence}", file=sys.stderr)
        return
    yield Row(
        f"{found.cells} warm repros in Docker, against the local backend",
        f"{found.docker_seconds:.1f} s against {found.local_seconds:.1f} s:"
        f" {found.ratio:.2f} times as long",
        f"{docker_ratio.LIMIT} times",
        found.ratio < docker_ratio.LIMIT,
    )


BENCHMARKS = {
    "warm": runner.warm,
    "cold": runner.cold,
    "scale": runner.scale,
    "startup": runner.startup,
    "project": project.rows,
    "scan": names.rows,
    "scan-memory": scan_memory.rows,
    "docker": docker,
    "site": site_scale.rows,
}


def main(chosen: list[str]) -> int:
    for name in set(chosen) - BENCHMARKS.keys():
        sys.exit(f"no benchmark '{name}'; {suggest(name, BENCHMARKS)}")
    print("| Measure | Result | Target |\n|---|---|---|")
    missed = False
    for name in chosen or BENCHMARKS:
        for row in BENCHMARKS[name]():
            missed |= not row.met
            target = row.target if row.met else f"{row.target}, missed"
            print(f"| {row.measure} | {row.value} | {target} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
