"""Reading text as people save it, and writing it so that a crash loses nothing."""

import codecs
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast

import webencodings
from filelock import FileLock

from tfrepro import cache
from tfrepro.errors import InputError
from tfrepro.hashing import digest

MEGABYTE = 1 << 20


def decode(
    chunks: Iterable[bytes], encoding: str = "utf-8", errors: str = "strict"
) -> Iterator[str]:
    """Turn bytes into text, piece by piece. A byte order mark overrules `encoding`."""
    fallback = webencodings.Encoding(encoding, codecs.lookup(encoding))
    return cast(Iterator[str], webencodings.iter_decode(chunks, fallback, errors)[0])


def read_text(path: Path, *, limit: int = MEGABYTE, encoding: str = "utf-8") -> str:
    """Read a file of at most `limit` bytes, with plain newlines. Raises `InputError`."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // MEGABYTE} MB; cut it down")
    try:
        text = "".join(decode([data], encoding))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: not {encoding.upper()} text; save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{path}: holds NUL bytes, so it is not UTF-8 text; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_lock(path: Path) -> FileLock:
    """Get the lock for changing `path`. It is re-entrant, and leaves nothing beside the file."""
    name = f"{digest(str(path.resolve()))}.lock"
    return FileLock(cache.folder("write-locks") / name, is_singleton=True)


def write_text(path: Path, text: str) -> None:
    """Replace the file with UTF-8 text, as `write_bytes` does."""
    write_bytes(path, text.encode())


def write_bytes(path: Path, data: bytes) -> None:
    """Replace the file in one step, and only if its content differs."""
    partial = path.with_name(f".{path.name}.partial")
    with write_lock(path):
        try:
            if path.is_file() and path.read_bytes() == data:
                return
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        except OSError as error:
            error.filename = str(path)
            raise
        finally:
            partial.unlink(missing_ok=True)
