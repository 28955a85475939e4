"""Where tfrepro keeps what it can make again.

The cache is always a folder that is named after tfrepro and holds nothing else, so any code may
write and delete inside it. `TFREPRO_CACHE` often names a folder that is shared, such as
`/scratch/alice`. The cache is then `/scratch/alice/tfrepro-cache`.
"""

import functools
import os
from pathlib import Path

from platformdirs import user_cache_path

from tfrepro import cache_migration

NAME = "tfrepro-cache"


def root() -> Path:
    """Name the cache folder: inside `TFREPRO_CACHE` if that is set, or else in the usual place."""
    usual = user_cache_path("tfrepro")
    place = Path(os.environ.get("TFREPRO_CACHE") or usual).expanduser().resolve()
    # A link's own name says nothing: it may lead to a shared folder on a larger disk.
    if place.name == NAME or place == usual.parent.resolve() / usual.name:
        return place
    return _cache_inside(place)


@functools.cache
def _cache_inside(place: Path) -> Path:
    cache_migration.migrate(place, place / NAME)
    return place / NAME


def folder(*names: str) -> Path:
    """Return a folder in the cache, and create it if it is missing."""
    path = root().joinpath(*names)
    path.mkdir(parents=True, exist_ok=True)
    return path
