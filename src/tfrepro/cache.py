"""Where tfrepro keeps what it can make again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def root() -> Path:
    """Name the cache folder: `TFREPRO_CACHE` if it is set, or else the system's usual place."""
    chosen = os.environ.get("TFREPRO_CACHE")
    return Path(chosen).expanduser().resolve() if chosen else user_cache_path("tfrepro")


def folder(*names: str) -> Path:
    """Return a folder in the cache, and create it if it is missing."""
    path = root().joinpath(*names)
    path.mkdir(parents=True, exist_ok=True)
    return path
