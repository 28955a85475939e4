"""Looking after the cached environments: naming, pruning and exporting them."""

import shutil
from dataclasses import dataclass

from tfrepro import cache, versions
from tfrepro.environments import cuda, folders, inventory, platforms, uv
from tfrepro.environments.locks.format import Pin
from tfrepro.environments.locks.store import Locks
from tfrepro.environments.sources import wheelhouse
from tfrepro.execution import logs, trial_cache
from tfrepro.features.upkeep.locking import used_locks
from tfrepro.formats import package_name
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.matrix.selection import expand
from tfrepro.project.suite import Suite

# Earlier versions kept the last two.
_BESIDE_ENVIRONMENTS = (
    "fits",
    "projects",
    "pythons",
    "uv-pythons",
    cuda.CACHE_FOLDER,
    logs.FOLDER,
    "shared",
    "probes",
)


@dataclass(frozen=True)
class Cached:
    """One environment in the cache."""

    label: str
    tf: str
    path: str
    bytes: int


@dataclass(frozen=True)
class Pruned:
    """What a clean-up did. `busy` counts those that were kept because a run is using them."""

    removed: int
    total: int
    busy: int
    freed_bytes: int = 0


def cached(suite: Suite) -> list[Cached]:
    """List the environments, each under the name that the suite has for it."""
    labels = {lock.digest: spec.label for lock, spec in used_locks(suite, platforms.current())}
    return [
        Cached(label, env.tf, str(env.folder), inventory.disk_bytes([env.folder]))
        for env in inventory.installed()
        for label in [labels.get(env.digest, f"{env.tf} (on demand)")]
    ]


def prune(suite: Suite, tf: str | None, everything: bool) -> Pruned:
    """Remove downloads, and the environments chosen: by default, those the suite does not use."""
    doomed = installed = inventory.installed()
    trials = list(cache.root().glob(f"{trial_cache.FOLDER}/*"))
    if tf and not everything:
        chosen = expand(suite.matrix, tf)
        doomed = [env for env in installed if versions.is_among(env.tf, chosen)]
        trials = [folder for folder in trials if versions.is_among(folder.name, chosen)]
    elif not everything:
        used = {lock.digest for lock, _ in used_locks(suite, platforms.current())}
        doomed, trials = [env for env in installed if env.digest not in used], []
    before = inventory.disk_bytes([cache.folder()])
    removed = sum(folders.remove(env.folder) for env in doomed)
    busy = len(doomed) - removed + sum(not folders.remove(f) for f in inventory.abandoned_builds())
    # An environment's files are only freed once their links in the download cache go too.
    uv.run("cache", "clean", doing="removing downloads")
    beside = _BESIDE_ENVIRONMENTS if everything and not busy else ()
    for folder in (*trials, *(cache.root() / name for name in beside)):
        shutil.rmtree(folder, ignore_errors=True)
    if (everything or not tf) and not busy and not _is_any_environment_in_use():
        folders.remove(cache.root() / wheelhouse.FOLDER)
    freed = max(0, before - inventory.disk_bytes([cache.root()]))
    return Pruned(removed, len(installed), busy, freed)


def _is_any_environment_in_use() -> bool:
    return any(folders.is_in_use(env.folder) for env in inventory.installed())


def exported_pins(suite: Suite, spec: EnvironmentSpec, companions: bool) -> list[Pin]:
    """List the pins that install an environment on this machine."""
    # Some companions ask for `tensorflow`, which pip would unpack over `tensorflow-cpu`.
    left_out = set(map(package_name, (*suite.matrix.companions, *spec.release.pins)))
    lock = Locks(suite, platforms.current()).get(spec)
    return [pin for pin in lock.pins if companions or pin.name not in left_out]
