"""What a run will have to download and store, worked out from the locks before it starts."""

from collections.abc import Sequence
from dataclasses import dataclass

from tfrepro.environments.locks.format import Lock
from tfrepro.execution.session import Session
from tfrepro.planning.cells import Cell

# Unpacked bytes for each byte of wheel, across the CPU environments of the matrix.
UNPACKED_RATIO = 4.0
BYTECODE_KB = 50_000
TYPICAL_DOWNLOAD_KB = 300_000


@dataclass(frozen=True)
class Estimate:
    """How many environments a run needs, how many must be built, and the space that takes."""

    needed: int
    to_build: int
    download_gb: float
    disk_gb: float


def estimate(cells: Sequence[Cell], session: Session) -> Estimate:
    """Work out the download and the disk space that the cells' missing environments need."""
    specs = {spec for cell in cells for spec in (cell.spec, cell.spec.base)}
    found = {spec: session.locks.find(spec) for spec in specs}
    locks: dict[str, Lock] = {lock.digest: lock for lock in found.values() if lock}
    unresolved = [spec for spec, lock in found.items() if lock is None]
    missing = [lock for lock in locks.values() if not session.backend.has(lock)]

    # Environments share the files of equal pins.
    present = {pin for lock in locks.values() if lock not in missing for pin in lock.pins}
    download_kb = sum(pin.download_kb for pin in {p for m in missing for p in m.pins} - present)
    download_kb += TYPICAL_DOWNLOAD_KB * sum(spec == spec.base for spec in unresolved)
    to_build = len(missing) + len(unresolved)
    disk_kb = download_kb * UNPACKED_RATIO + to_build * BYTECODE_KB
    return Estimate(len(locks) + len(unresolved), to_build, download_kb / 1e6, disk_kb / 1e6)
