"""Bringing `locks/` in line with the matrix and the catalogue."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tfrepro.environments.locks.store import Locks
from tfrepro.planning.cells import Options, plan
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.results.store import Store


def wanted_locks(suite: Suite, releases: Sequence[Release]) -> dict[Path, EnvironmentSpec]:
    """Every recipe that a recorded cell can need, each after its base, by its lock's path."""
    locks, wanted = Locks(suite), {}
    for spec in _specs(suite, releases):
        wanted[locks.committed_path(spec.base)] = spec.base
        base = locks.find(spec.base)
        if not (base and base.satisfies(spec.extras + spec.forced)):
            wanted[locks.committed_path(spec)] = spec
    return wanted


def unwanted_locks(suite: Suite, wanted: dict[Path, EnvironmentSpec]) -> list[Path]:
    return sorted(set((suite.root / "locks").glob("*/*/*.txt")) - wanted.keys())


def is_current(suite: Suite, path: Path, spec: EnvironmentSpec) -> bool:
    lock = Locks(suite).find(spec)
    return lock is not None and path.is_file() and path.read_text() == lock.render()


def _specs(suite: Suite, releases: Sequence[Release]) -> Iterator[EnvironmentSpec]:
    for release in releases:
        yield EnvironmentSpec(release, release.python)
        if release.cuda:
            yield EnvironmentSpec(release, release.python, build="cuda")
        recorded = Store(suite).read(release.tf).cells
        failing = {cell.row for cell in recorded if cell.verdict.shows_bug}
        for cell in plan(suite.repros, [release], suite.matrix, Options()):
            if not cell.skip:
                yield cell.spec
                # A pin is only tried where the row fails, and may not resolve elsewhere.
                if cell.pinned and cell.row in failing:
                    yield cell.pinned
