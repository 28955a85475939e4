"""Writing a result without ever replacing a file of the user's.

A reduced script goes into a bug report, so it carries no mark of its own. The cache has a receipt
for each one, named after its path and its content. A file with no receipt is the user's: either
`reduce` never wrote it, or it has been edited since.
"""

import hashlib
import os
from pathlib import Path

from tfrepro import cache, files
from tfrepro.errors import InputError
from tfrepro.hashing import digest
from tfrepro.project.catalogue.repro import Repro


def choose(repro: Repro, asked: Path | None) -> Path:
    """Name the file for the result. Raises `InputError` if `--out` cannot be used."""
    if asked is None:
        return _in_cache(repro.path)
    inputs = [repro.path, *(repro.path.parent / name for name in repro.helpers)]
    if asked.exists() and any(map(asked.samefile, inputs)):
        raise InputError(
            f"--out: {asked} is part of the input, which is never changed", "name a new file"
        )
    if asked.suffix != ".py":
        raise InputError(
            f"--out: the result is a script, and {asked} is none", "end its name with .py"
        )
    check_replaceable(asked)
    return asked


def is_own(path: Path) -> bool:
    """Say whether a file is just as `write` left it."""
    return path.is_file() and _receipt(path, path.read_bytes()).exists()


def check_replaceable(path: Path) -> None:
    """Raise `InputError` if writing to `path` would destroy something of the user's."""
    if os.path.lexists(path) and not is_own(path):
        raise InputError(
            f"{path} would be lost: tfrepro did not write it, or it has been edited since",
            "move it away, or choose another name",
        )


def write(path: Path, source: str) -> None:
    """Write a script. Raises `InputError` if the user has put something there in the meantime."""
    check_replaceable(path)
    old = _receipt(path, path.read_bytes()) if path.exists() else None
    new = _receipt(path, source.encode())
    # In this order, the file has a receipt wherever Ctrl-C falls.
    new.parent.mkdir(parents=True, exist_ok=True)
    new.touch()
    files.write_text(path, source)
    if old and old != new:
        old.unlink(missing_ok=True)


def _in_cache(script: Path) -> Path:
    """The user has named no file, so a result that they have edited is passed over."""
    folder = cache.root() / "reduced" / digest(str(script))
    path, number = folder / f"{script.stem}.py", 1
    while os.path.lexists(path) and not is_own(path):
        number += 1
        path = folder / f"{script.stem}_{number}.py"
    return path


def _receipt(path: Path, content: bytes) -> Path:
    name = digest(str(path.resolve()), hashlib.sha256(content).hexdigest())
    return cache.root() / "reduced" / "receipts" / name
