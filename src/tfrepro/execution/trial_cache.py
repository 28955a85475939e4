"""Observations that are kept between commands, keyed by a hash of all the trial's inputs."""

import hashlib
import io
import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from tfrepro import cache, files
from tfrepro.environments.locks.format import Lock
from tfrepro.hashing import digest
from tfrepro.worker import protocol
from tfrepro.worker.protocol import Observation, Trial

FOLDER = "trials"
# With more files than this, they are assumed to have changed.
MAX_WATCHED = 20_000


@contextmanager
def watching(paths: Sequence[Path]) -> Iterator[str]:
    """Give the part of the cache key that covers files which trials reach by absolute paths.

    The trials may write to those files themselves, so the key cannot be a hash of their content. It
    is a random value instead, saved with the files' sizes and times when the block ends. The next
    command reuses it only if nothing has changed the files since.
    """
    if not paths:
        yield ""
        return
    note = cache.root() / "runs" / f"{digest(*map(str, paths))}.outside"
    key, _, state = note.read_text().partition(" ") if note.exists() else ("", "", "")
    if state != _state(paths):
        key = uuid.uuid4().hex
    try:
        yield key
    finally:
        files.write_text(note, f"{key} {_state(paths)}")


def _state(paths: Sequence[Path]) -> str:
    """Hash the sizes and modification times of the paths, and of the files below them."""
    found = [*paths, *islice(_files_below(paths), MAX_WATCHED)]
    if len(found) >= MAX_WATCHED:
        return uuid.uuid4().hex
    lines = []
    for path in sorted(found):
        if os.path.exists(path):
            stat = path.stat()
            lines.append(f"{path!a} {stat.st_size} {stat.st_mtime_ns}")
    return digest(*lines)


def _files_below(paths: Sequence[Path]) -> Iterator[Path]:
    for top in paths:
        for folder, _, names in os.walk(top):
            for name in names:
                yield Path(folder, name)


def path_for(backend: str, lock: Lock, trial: Trial, outside: str = "") -> Path:
    """Name the file for one trial in one environment."""
    name = hashlib.sha256(f"{backend} {lock.digest} {outside}".encode())
    for piece in protocol.encode(trial):
        name.update(piece)
    return cache.root() / FOLDER / lock.tf / name.hexdigest()[:32]


def read(path: Path) -> list[Observation]:
    """Read the cached observations. One that is truncated or in another format is ignored."""
    found = []
    with suppress(OSError, EOFError, ValueError, TypeError, LookupError):
        stream = io.BytesIO(path.read_bytes())
        while True:
            found.append(protocol.read_observation(stream))
    return found


def add(path: Path, seen: Observation) -> None:
    """Keep one more observation."""
    with files.write_lock(path):
        pieces = []
        for observation in (*read(path), seen):
            pieces += protocol.encode(observation)
        files.write_bytes(path, b"".join(pieces))
