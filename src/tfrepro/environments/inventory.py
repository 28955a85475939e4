"""What the cache holds, and how much of the disk it really takes."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tfrepro import versions
from tfrepro.environments import folders, layout, pool


@dataclass(frozen=True)
class Installed:
    folder: Path
    tf: str
    digest: str


def installed() -> list[Installed]:
    found = [
        Installed(folder, *folder.name.rsplit("-", 1)) for folder in layout.root().glob("[0-9]*-*")
    ]
    return sorted(found, key=lambda env: (versions.order(env.tf), env.digest))


def abandoned_builds() -> set[Path]:
    """Environments that were being built when a run was killed, or are being built now."""
    staged = layout.root().glob(".[0-9]*-*.*")
    return {path.with_name(path.name[1:].rpartition(".")[0]) for path in staged}


def disk_bytes(paths: Iterable[Path]) -> int:
    """Counts a file once, however many hard links it has."""
    sizes: dict[int, int] = {}
    for parent, children, names in (step for path in paths for step in os.walk(path)):
        for name in (*children, *names):
            try:
                status = os.lstat(os.path.join(parent, name))
            except FileNotFoundError:
                continue
            sizes[status.st_ino] = status.st_blocks * 512
    return sum(sizes.values())


def remove(environments: Iterable[Path]) -> tuple[int, int]:
    """How many were removed, and how many were left because a run is using them."""
    removed = [folders.remove(folder) for folder in environments]
    pool.sweep()
    return removed.count(True), removed.count(False)
