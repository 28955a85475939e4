"""What a run will have to download and store, worked out from the locks before it starts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tfrepro.environments.locks.format import Lock, Pin
from tfrepro.execution.session import Session
from tfrepro.formats import TENSORFLOW_NAMES
from tfrepro.planning.cells import Cell
from tfrepro.planning.spec import EnvironmentSpec


class _Size(NamedTuple):
    download_kb: float
    disk_kb: float


# Bytes on disk for each byte of wheel. Compiled GPU code is compressed already.
_UNPACKED = 3.7
_UNPACKED_FULL_WHEEL = 2.7
_UNPACKED_NVIDIA = 1.55
# uv stores identical files once, and a package's wheels for two Pythons share about half of theirs.
_SHARE_NOT_IN_OTHER_WHEEL = 0.5
# Each environment's bytecode and folders. A copy of another keeps most of that one's bytecode.
_OVERHEAD_KB = 70_000
_COPY_OVERHEAD_KB = 25_000
_PYTHON = _Size(45_000, 160_000)
# Typical sizes of each build and of a variant's packages, for when there is no lock yet.
_TYPICAL = {
    "cpu": _Size(300_000, 1_200_000),
    "full": _Size(650_000, 2_000_000),
    "cuda": _Size(2_600_000, 4_800_000),
}
_TYPICAL_VARIANT = _Size(15_000, 100_000)


@dataclass(frozen=True)
class Estimate:
    """How many environments a run needs, how many must be built, and the space that takes."""

    needed: int
    to_build: int
    download_gb: float
    disk_gb: float


def estimate(cells: Sequence[Cell], session: Session, drop_envs: bool) -> Estimate:
    """Work out the download that the cells' environments need, and the most disk at one time."""
    backend, find = session.backend, session.locks.find
    specs = [spec for cell in cells for spec in (cell.spec.base, cell.spec)]
    # A workaround's pin is tried only where the cell fails, which is where it has a lock.
    for cell in cells:
        if cell.options.workarounds and cell.pinned and find(cell.pinned):
            specs.append(cell.pinned)
    locks: dict[str, tuple[Lock, EnvironmentSpec]] = {}
    for spec in specs:
        if lock := find(spec):
            locks.setdefault(lock.digest, (lock, spec))
    unresolved = [spec for spec in dict.fromkeys(specs) if not find(spec)]

    sizes = []
    pythons = {session.suite.matrix.exact_python(spec.python) for spec in unresolved}
    downloaded = backend.downloaded()
    for lock, spec in locks.values():
        if not backend.has(lock):
            # As in `Session.environment`, a variant or a stack is built on a plainer environment.
            below = find(spec.base if spec != spec.base else replace(spec, stack=None))
            shared = set(below.pins if below and below.digest != lock.digest else ())
            if below and not (below.digest in locks or backend.has(below)):
                shared = set()
            is_copy = bool(shared and below and below.python == lock.python)
            sizes.append(_size(set(lock.pins) - shared, downloaded or set(), is_copy=is_copy))
            pythons.add(lock.python)
            if downloaded is not None:
                downloaded.update(lock.pins)
    sizes += [_guess(spec, session, downloaded) for spec in unresolved]

    # The next one installs while each job has one open.
    at_once = session.jobs + 1 if drop_envs else len(sizes)
    largest = sorted((size.disk_kb for size in sizes), reverse=True)
    disk_kb = sum(largest[:at_once])
    if largest and backend.name == "docker":
        # Docker holds a layer twice while it makes an image of the build's container.
        disk_kb += largest[0]
    new_pythons = sum(not backend.has_python(python) for python in pythons)
    return Estimate(
        needed=len(locks) + len(unresolved),
        to_build=len(sizes),
        download_gb=(sum(s.download_kb for s in sizes) + new_pythons * _PYTHON.download_kb) / 1e6,
        disk_gb=(disk_kb + new_pythons * _PYTHON.disk_kb) / 1e6,
    )


def _guess(spec: EnvironmentSpec, session: Session, downloaded: set[Pin] | None) -> _Size:
    """Estimate an unresolved environment from the nearest release's lock, plus a new TensorFlow."""
    if spec != spec.base:
        return _TYPICAL_VARIANT
    nearest = session.suite.matrix.nearest(spec.release.tf)
    if not (lock := session.locks.find(replace(spec, release=nearest, python=nearest.python))):
        return _TYPICAL[spec.build]
    shared = downloaded if downloaded and spec.python == nearest.python else set()
    return _size(set(lock.pins), {pin for pin in shared if pin.name not in TENSORFLOW_NAMES})


def _size(pins: set[Pin], downloaded: set[Pin], *, is_copy: bool = False) -> _Size:
    new, known = pins - downloaded, {(pin.name, pin.version) for pin in downloaded}
    disk_kb = 0.0
    for pin in new:
        share = _SHARE_NOT_IN_OTHER_WHEEL if (pin.name, pin.version) in known else 1
        disk_kb += pin.download_kb * _unpacked(pin) * share
    overhead_kb = _COPY_OVERHEAD_KB if is_copy else _OVERHEAD_KB
    return _Size(sum(pin.download_kb for pin in new), disk_kb + overhead_kb)


def _unpacked(pin: Pin) -> float:
    if pin.name.startswith("nvidia-"):
        return _UNPACKED_NVIDIA
    return _UNPACKED_FULL_WHEEL if pin.name in ("tensorflow", "tf-nightly") else _UNPACKED
