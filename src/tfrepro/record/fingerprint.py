"""A short name for the state of all that an index is derived from: a suite, and tfrepro's code."""

import hashlib
import os
import platform
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tfrepro import cache, files
from tfrepro.hashing import digest
from tfrepro.project.suite import Suite, bundled_root

_PACKAGE = Path(__file__).resolve().parents[1]
_SUITE_PARTS = ("locks", "matrix.yaml", "repros", "results", "surveys")
# Some disks keep times to two seconds, so two writes within that time can look like one.
SETTLING_SECONDS = 2.0
# A suite with more files than this holds data sets. Listing them would cost more than it saves.
_MOST_FILES = 50_000

# The status of each file, by its path.
_Listing = dict[str, os.stat_result]


def of(suite: Suite) -> str | None:
    """Name the present state. Returns None if a later change might go unnoticed."""
    code = _list_code()
    if _stamp(code) != _CODE_AS_LOADED:
        return None
    try:
        bundled = _content_hash(code, _list_suite(bundled_root()))
    except OSError:
        return None  # A file is unreadable, or has gone since it was listed.
    if suite.is_bundled:
        return bundled
    own = _list_suite(suite.root)
    # The bundled suite commits every lock. A user's results go stale with a lock in the cache too.
    with suppress(OSError):
        own["cached locks"] = os.stat(cache.root() / "locks")
    if len(own) > _MOST_FILES or not _has_settled(own):
        return None
    return digest(bundled, _stamp(own), platform.system(), platform.machine())


def _content_hash(code: _Listing, bundled: _Listing) -> str:
    """Hash the files themselves, since installing a wheel changes their times and their places.

    The hash is noted in the cache, and so they are read again only when one has been touched.
    """
    stamp = digest(_stamp(code), _stamp(bundled))
    note = f"index/{digest(str(_PACKAGE))}.hash"
    with suppress(OSError, ValueError):
        noted_stamp, noted_hash = (cache.root() / note).read_text().split()
        if noted_stamp == stamp:
            return noted_hash
    has_settled = _has_settled(code | bundled)
    hashes = []
    for root, listing in ((_PACKAGE, code), (bundled_root(), bundled)):
        for path in map(Path, listing):
            content = hashlib.sha256(path.read_bytes()).hexdigest()
            hashes.append(f"{path.relative_to(root).as_posix()} {content}")
    content_hash = digest(*sorted(hashes))
    if has_settled:
        with suppress(OSError):
            files.write_text(cache.root() / note, f"{stamp} {content_hash}")
    return content_hash


def _stamp(listing: _Listing) -> str:
    # A program can set a file's modification time back, but not the time of its status change.
    lines = (
        f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        for path, status in listing.items()
    )
    return digest(*lines)


def _has_settled(listing: _Listing) -> bool:
    now = time.time()
    for status in listing.values():
        if min(abs(now - status.st_mtime), abs(now - status.st_ctime)) < SETTLING_SECONDS:
            return False
    return True


def _list_code() -> _Listing:
    found = _walk(str(_PACKAGE), skipping=("__pycache__", "bundled"))
    return {path: status for path, status in found if path.endswith(".py")}


def _list_suite(root: Path) -> _Listing:
    found = (file for part in _SUITE_PARTS for file in _walk(str(root / part), ("__pycache__",)))
    return dict(islice(found, _MOST_FILES + 1))


def _walk(path: str, skipping: tuple[str, ...]) -> Iterator[tuple[str, os.stat_result]]:
    """Yield a file, or the visible files below a folder that is not an environment."""
    try:
        status = os.stat(path)
        names = sorted(os.listdir(path)) if stat.S_ISDIR(status.st_mode) else []
    except OSError:
        return
    if stat.S_ISREG(status.st_mode):
        yield path, status
    elif "pyvenv.cfg" not in names and "conda-meta" not in names:
        for name in names:
            if not name.startswith(".") and name not in skipping:
                yield from _walk(f"{path}{os.sep}{name}", skipping)


# A process keeps running the code that it loaded, even if tfrepro is upgraded meanwhile.
_CODE_AS_LOADED = _stamp(_list_code())
