"""Observations kept from one command to the next, named by all that went into their trial."""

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
# With more files than this, nothing is taken to be unchanged.
MAX_WATCHED = 20_000


@contextmanager
def watching(paths: Sequence[Path]) -> Iterator[str]:
    """Give a key for files that trials reach directly. It changes if anything else alters them."""
    if not paths:
        yield ""
        return
    note = cache.root() / "runs" / f"{digest(*map(str, paths))}.outside"
    key, _, state = note.read_text().partition(" ") if note.exists() else ("", "", "")
    key = key if state == _state(paths) else uuid.uuid4().hex
    try:
        yield key
    finally:
        files.write_text(note, f"{key} {_state(paths)}")


def _state(paths: Sequence[Path]) -> str:
    below = (Path(at, name) for top in paths for at, _, names in os.walk(top) for name in names)
    if len(found := [*paths, *islice(below, MAX_WATCHED)]) >= MAX_WATCHED:
        return uuid.uuid4().hex
    stats = ((path, path.stat()) for path in sorted(found) if os.path.exists(path))
    return digest(*(f"{path!a} {stat.st_size} {stat.st_mtime_ns}" for path, stat in stats))


def path_for(backend: str, lock: Lock, trial: Trial, outside: str = "") -> Path:
    """Name the file for one trial in one environment."""
    name = hashlib.sha256(f"{backend} {lock.digest} {outside}".encode())
    for piece in protocol.encode(trial):
        name.update(piece)
    return cache.root() / FOLDER / lock.tf / name.hexdigest()[:32]


def read(path: Path) -> list[Observation]:
    """Read the observations so far. What another version wrote, or cut short, is left out."""
    found = []
    with suppress(OSError, EOFError, ValueError, TypeError, LookupError):
        stream = io.BytesIO(path.read_bytes())
        while True:
            found.append(protocol.read_observation(stream))
    return found


def add(path: Path, seen: Observation) -> None:
    """Keep one more observation."""
    with files.write_lock(path):
        pieces = (piece for each in (*read(path), seen) for piece in protocol.encode(each))
        files.write_bytes(path, b"".join(pieces))
