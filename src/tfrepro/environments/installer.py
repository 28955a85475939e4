"""Building the virtual environment that a lock describes."""

from pathlib import Path

from tfrepro.environments import folders, interpreters, inventory, uv
from tfrepro.environments.locks.format import Lock

LOCK_COPY = "tfrepro-lock.txt"


def folder_for(lock: Lock) -> Path:
    """Name the place in the cache for a lock's environment."""
    return inventory.root() / f"{lock.tf}-{lock.digest}"


def install(lock: Lock, *, keep_downloads: bool = True) -> Path:
    """Build the lock's environment unless it is already there intact, and return its folder."""
    python = interpreters.executable(lock.python)

    def build(staging: Path, found: folders.State) -> None:
        doing = f"installing TensorFlow {lock.tf}"
        uv.run("venv", "--relocatable", "--no-project", "--python", python, staging, doing=doing)
        (staging / LOCK_COPY).write_text(lock.render())
        (constraints := staging / "tfrepro-build.txt").write_text("\n".join(lock.build))
        # Files are hard links into the download cache, so damage to one may be damage to both.
        use_cache = keep_downloads and found is not folders.State.DAMAGED
        uv.run(
            *("pip", "sync", "--require-hashes", staging / LOCK_COPY),
            *("--python", staging / "bin" / "python"),
            *("--build-constraints", constraints.as_uri()),
            *([] if use_cache else ["--no-cache"]),
            doing=doing,
        )

    folders.ensure(folder_for(lock), build)
    return folder_for(lock)
