"""Storing the equal files of different wheels once.

uv links an environment's files to its unpacked copy of each wheel, so one wheel costs its size
once. But two releases of TensorFlow have thousands of files in common, which uv stores twice.
"""

import csv
import filecmp
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path


def packages_in(environment: Path) -> set[Path]:
    """List the `.dist-info` folders of an environment."""
    return set(environment.glob("lib/*/site-packages/*.dist-info"))


def share(packages: Iterable[Path], others: Sequence[Path], downloads: Path) -> None:
    """Link the files of newly installed packages to their equals in other environments."""
    # The same wheel in two environments has the same files already.
    relatives: dict[str, dict[tuple[str, str], Path]] = defaultdict(dict)
    for other in (package for environment in others for package in packages_in(environment)):
        relatives[_name_of(other)].setdefault((other.name, other.parents[1].name), other)
    unpacked = defaultdict(list)
    for package in downloads.glob("archive-*/*/*.dist-info"):
        unpacked[package.name].append(package.parent)

    for package in packages:
        waiting = set(_files_of(package))
        for other in relatives[_name_of(package)].values():
            for name, listed_hash in waiting.intersection(_files_of(other)):
                # Sharing only saves space, so a file that cannot be linked is left as it is.
                with suppress(OSError):
                    copies = [f"{folder}/{name}" for folder in unpacked[package.name]]
                    if _link(f"{other.parent}/{name}", f"{package.parent}/{name}", copies):
                        waiting.remove((name, listed_hash))


def _name_of(package: Path) -> str:
    # TensorFlow's wheels for the CPU and for the GPU are mostly the same.
    return package.name.partition("-")[0].removesuffix("_cpu")


def _files_of(package: Path) -> Iterator[tuple[str, str]]:
    """Yield each file of an installed package, with the hash that its wheel claims for it."""
    with suppress(OSError, ValueError), (package / "RECORD").open(encoding="utf-8") as record:
        for name, listed_hash, *_ in csv.reader(record):
            if ".." not in name and ".dist-info/" not in name and not name.startswith("/"):
                yield name, listed_hash


def _link(existing: str, new: str, unpacked_copies: Iterable[str]) -> bool:
    """Replace `new`, and uv's link to it, with links to `existing` if that is an equal file."""
    old, fresh = os.lstat(existing), os.lstat(new)
    if os.path.samestat(old, fresh):
        return True
    if old.st_mode != fresh.st_mode or not filecmp.cmp(existing, new, shallow=False):
        return False
    linked = [p for p in unpacked_copies if os.path.exists(p) and os.path.samefile(p, new)]
    # The new link is made in the environment, which is thrown away if this is cut short.
    for path in (*linked, new):
        os.link(existing, f"{new}.shared")
        os.replace(f"{new}.shared", path)
    return True
