"""Observations kept from one command to the next, named by all that went into their trial."""

import hashlib
import io
from contextlib import suppress
from pathlib import Path

from tfrepro import cache, files
from tfrepro.environments.locks.format import Lock
from tfrepro.worker import protocol
from tfrepro.worker.protocol import Observation, Trial

FOLDER = "trials"


def path_for(backend: str, lock: Lock, trial: Trial) -> Path:
    """Name the file for one trial in one environment."""
    name = hashlib.sha256(f"{backend} {lock.digest}".encode())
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
