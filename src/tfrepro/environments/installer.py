"""Building the virtual environment that a lock describes."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from tfrepro import cache, files
from tfrepro.environments import folders, interpreters, inventory, uv
from tfrepro.environments.locks.format import Lock, Pin
from tfrepro.environments.sources import wheelhouse
from tfrepro.errors import InputError

LOCK_COPY = "tfrepro-lock.txt"
_OUR_NOTES = "tfrepro-*.*"
# The locks that were installed. They lie among the downloads, so that they go when those do.
_DOWNLOADED = "tfrepro-installed"


def folder_for(lock: Lock) -> Path:
    """Name the place in the cache for a lock's environment."""
    return inventory.root() / f"{lock.tf}-{lock.digest}"


def install(lock: Lock, similar: Lock | None = None, *, keep_downloads: bool = True) -> Path:
    """Build the lock's environment unless it is already there intact, and return its folder.

    If `similar` is installed with the same Python, a copy of it is changed, to keep its bytecode.
    """
    python = interpreters.executable(lock.python)

    def build(staging: Path, found: folders.State) -> None:
        # Files are hard links into the download cache, so damage to one may be damage to both.
        is_sound = found is not folders.State.DAMAGED
        can_copy = is_sound and similar and similar.python == lock.python
        if not (similar and can_copy and _copy(similar, staging)):
            doing = f"installing TensorFlow {lock.tf}"
            uv.run(
                "venv", "--relocatable", "--no-project", "--python", python, staging, doing=doing
            )
        _sync(lock, staging, use_cache=keep_downloads and is_sound)

    folders.ensure(folder_for(lock), build)
    return folder_for(lock)


def convert(old: Lock, new: Lock, *, keep_downloads: bool = True) -> None:
    """Turn one environment into another, if it is whole and no run is using it."""

    def build(staging: Path, _: folders.State) -> None:
        folder_for(old).replace(staging)
        for note in staging.glob(_OUR_NOTES):
            note.unlink()
        _sync(new, staging, use_cache=keep_downloads)

    with suppress(BlockingIOError), folders.unused(folder_for(old)):
        if old.python == new.python and folders.state(folder_for(old)) is folders.State.WHOLE:
            folders.ensure(folder_for(new), build)


def downloaded() -> set[Pin]:
    """List the pins that were installed since the downloads were last removed."""
    pins: set[Pin] = set()
    for path in (cache.root() / uv.DOWNLOADS / _DOWNLOADED).glob("*.txt"):
        with suppress(OSError, InputError):
            pins.update(Lock.parse(path.read_text(), str(path)).pins)
    return pins


def _copy(lock: Lock, staging: Path) -> bool:
    """Fill `staging` with hard links to an installed environment. Say whether that worked."""
    source = folder_for(lock)
    with folders.in_use(source):
        if folders.state(source) is not folders.State.WHOLE:
            return False
        # Bytecode that a running script is writing has a number after its suffix.
        left_out = shutil.ignore_patterns(_OUR_NOTES, ".lock", "*.pyc.*")
        try:
            shutil.copytree(source, staging, True, left_out, os.link, dirs_exist_ok=True)
        except OSError:
            # Not every disk has hard links.
            shutil.rmtree(staging)
            return False
    return True


def _sync(lock: Lock, folder: Path, *, use_cache: bool) -> None:
    (folder / LOCK_COPY).write_text(lock.render())
    requirements = folder / "tfrepro-requirements.txt"
    requirements.write_text(lock.requirements(wheelhouse.root()))
    (constraints := folder / "tfrepro-build.txt").write_text("\n".join(lock.build))
    uv.run(
        *("pip", "sync", "--require-hashes", requirements),
        *("--python", folder / "bin" / "python"),
        *("--build-constraints", constraints.as_uri()),
        *([] if use_cache else ["--no-cache"]),
        doing=f"installing TensorFlow {lock.tf}",
    )
    if use_cache:
        note = cache.root() / uv.DOWNLOADS / _DOWNLOADED / f"{lock.digest}.txt"
        files.write_text(note, lock.render())
