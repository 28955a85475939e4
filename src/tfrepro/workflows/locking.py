"""Bringing `locks/` in line with the matrix and the catalogue."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfrepro import files
from tfrepro.environments import platforms
from tfrepro.environments.locks.format import Lock
from tfrepro.environments.locks.store import Locks
from tfrepro.environments.releases import find_releases
from tfrepro.errors import HarnessError, explain
from tfrepro.planning.cells import plan
from tfrepro.planning.options import Options
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.results.store import Store
from tfrepro.results.surveys.pairs import PackageRecord

log = logging.getLogger(__name__)


def outdated(suite: Suite, tf: str | None) -> dict[Path, EnvironmentSpec | None]:
    """Find the locks to write, each with its spec; without `tf`, also those to remove."""
    locks, wanted = Locks(suite), _wanted(suite, find_releases(suite, tf or "all"))
    stale: dict[Path, EnvironmentSpec | None] = {
        path: spec
        for path, spec in wanted.items()
        if not ((lock := locks.find(spec)) and path.is_file() and path.read_text() == lock.render())
    }
    unwanted = set() if tf else set(suite.root.glob("locks/*/*/*.txt")) - wanted.keys()
    return stale | dict.fromkeys(sorted(unwanted))


def update(suite: Suite, tf: str | None) -> Iterator[EnvironmentSpec | Path]:
    """Yield each spec as it is locked, and each file as it is removed."""
    locks, failures = Locks(suite), 0
    for path, spec in outdated(suite, tf).items():
        try:
            if spec:
                files.write_text(path, locks.get(spec).render())
                yield spec
        except HarnessError as error:
            failures += 1
            log.error("error: %s", explain(error))
    if failures:
        raise HarnessError(f"{failures} could not be locked; the others are written")
    # Asked again, since a base that is new may have made a variant's lock needless.
    for path in (path for path, spec in outdated(suite, tf).items() if not spec):
        path.unlink()
        yield path


def used_locks(
    suite: Suite, platform: str = platforms.LOCKED
) -> list[tuple[Lock, EnvironmentSpec]]:
    """List the locks that the suite uses, with the plainest spec for each one last."""
    locks, specs = Locks(suite, platform), _wanted(suite, suite.matrix.releases).values()
    return [(lock, spec) for spec in reversed(specs) if (lock := locks.find(spec))]


def _wanted(suite: Suite, releases: Sequence[Release]) -> dict[Path, EnvironmentSpec]:
    """List every spec that a recorded cell can need, each after its base, by its lock's path."""
    locks, wanted = Locks(suite), {}
    for spec in _specs(suite, releases):
        wanted[locks.committed_path(spec.base)] = spec.base
        base = locks.find(spec.base)
        if not (base and base.satisfies(spec.extras + spec.forced)):
            wanted[locks.committed_path(spec)] = spec
    return wanted


def _specs(suite: Suite, releases: Sequence[Release]) -> Iterator[EnvironmentSpec]:
    fits = PackageRecord(suite).fits
    for release in releases:
        yield EnvironmentSpec.plain(release)
        if release.cuda:
            yield EnvironmentSpec.plain(release, "gpu")
        cells = Store(suite).read(release.tf).cells
        recorded = {cell.row: cell for cell in cells if cell.verdict.shows_bug}
        for cell in plan(suite.repros, [release], suite.matrix, Options(), fits):
            if not cell.skip:
                yield cell.spec
                # A pin is only tried where the row fails, and may not resolve elsewhere.
                if cell.pinned and cell.row in recorded:
                    yield cell.pinned
