"""What is derived from the bundled suite. It takes long to build, so all the tests share it."""

import functools
import shutil
from pathlib import Path

from tfrepro import cache
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.record import Record


@functools.cache
def usual_index() -> Path:
    """Find the bundled suite's index in the usual cache. Call it before a test moves the cache."""
    record = Record(Suite(bundled_root()))
    # Asking for an entry creates the folder, and removes the folders of earlier states.
    assert record.matrix
    return record.index.folder


def new_cache(parent: Path) -> Path:
    """Make a cache that holds nothing but a link to the bundled suite's index.

    An entry that one test has built then serves every other cache and every parallel worker. That
    is safe, because the folder is named after the contents of the code and of the bundled files.
    """
    shared = usual_index()
    root = parent / cache.NAME
    (root / "index").mkdir(parents=True)
    if shared.is_dir():
        (root / "index" / shared.name).symlink_to(shared)
    # Without its note of that name, each new cache would hash all of those files again.
    for note in shared.parent.glob("*.hash"):
        shutil.copy(note, root / "index")
    return root
