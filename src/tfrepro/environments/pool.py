"""Keeping one copy of what uv leaves equal among installations.

Each user of an entry holds a hard link to it, so an entry with no other link is unused. Sharing
only saves disk: where it fails, the installation keeps its own copy.
"""

import filecmp
import hashlib
import os
import shutil
import stat
import uuid
from contextlib import suppress
from pathlib import Path

from tfrepro import cache
from tfrepro.environments import folders

NAME = "shared"
# A folder cannot be hard-linked, so its users link to this file in it.
_TOKEN = ".tfrepro-users"
# Where uv could not link, hashing TensorFlow's libraries would be slow and gain nothing.
_LARGE = 10 << 20


def root() -> Path:
    return cache.root() / NAME


def share_file(path: str, entry: str) -> None:
    """Make `path` the same file as `entry`, or else the first file to go by that name."""
    with suppress(OSError):
        try:
            os.link(path, entry)
        except FileExistsError:
            # In one step, since an import may be reading it.
            os.link(entry, swap := f"{entry}.{uuid.uuid4().hex}")
            os.replace(swap, path)
            # Still there if another run has just made them the same file.
            Path(swap).unlink(missing_ok=True)


def share_equal_files(folder: Path) -> None:
    pool = cache.folder(NAME)
    for parent, _, names in os.walk(folder):
        # Bytecode is valid for a source's time, which sharing would change.
        for path in (f"{parent}/{name}" for name in names if not name.endswith((".py", ".pyc"))):
            status = os.lstat(path)
            if status.st_nlink > 1 or not stat.S_ISREG(status.st_mode) or status.st_size > _LARGE:
                continue
            with open(path, "rb") as file:
                entry = f"{pool}/{hashlib.sha256(file.read()).hexdigest()}-{status.st_mode:o}"
            with suppress(FileNotFoundError):
                # Damage to an installation's file is damage to the entry.
                if os.path.exists(entry) and not filecmp.cmp(path, entry, shallow=False):
                    os.unlink(entry)
            share_file(path, entry)


def share_folder(folder: Path, name: str, user: Path) -> None:
    """Replace `folder` with a link to the entry `name`, which lasts as long as `user` does."""
    entry = cache.folder(NAME) / name
    with folders.building(root()):
        is_first = not (entry / _TOKEN).exists()
        (folder / _TOKEN).touch()
        # Deleting through another user's link empties the entry.
        if not is_first and _contents(entry) != _contents(folder):
            return
        try:
            os.link((folder if is_first else entry) / _TOKEN, user / f"{_TOKEN}-{name}")
        except OSError:
            return
        if is_first:
            shutil.rmtree(entry, ignore_errors=True)
            folder.rename(entry)
    shutil.rmtree(folder, ignore_errors=True)
    folder.symlink_to(os.path.relpath(entry, folder.parent))


def sweep() -> None:
    """Remove the entries that nothing uses."""
    with folders.building(root()):
        for entry in root().glob("*"):
            counted = entry / _TOKEN if entry.is_dir() else entry
            with suppress(FileNotFoundError):
                if counted.stat().st_nlink > 1:
                    continue
                # First, so that a folder that is half removed is never taken for whole.
                counted.unlink()
            shutil.rmtree(entry, ignore_errors=True)


def _contents(folder: Path) -> dict[str, set[str]]:
    return {parent.removeprefix(str(folder)): set(names) for parent, _, names in os.walk(folder)}
