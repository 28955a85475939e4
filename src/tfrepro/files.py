"""Reading text as people save it, and writing it so that a crash loses nothing."""

import codecs
import os
import re
import shutil
import tokenize
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import webencodings

from tfrepro import cache
from tfrepro.errors import InputError
from tfrepro.hashing import digest

if TYPE_CHECKING:
    from filelock import FileLock

MEGABYTE = 1 << 20


def decode(
    chunks: Iterable[bytes], encoding: str = "utf-8", errors: str = "strict"
) -> Iterator[str]:
    """Turn bytes into text, piece by piece. A byte order mark overrules `encoding`."""
    fallback = webencodings.Encoding(encoding, codecs.lookup(encoding))
    return webencodings.iter_decode(chunks, fallback, errors)[0]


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


def read_python(path: Path, *, limit: int = MEGABYTE) -> str:
    """Read Python source in the encoding that it declares, and make it declare UTF-8."""
    encoding = "utf-8"
    # Text that is not in the declared encoding is reported, with its line, as it is read.
    with suppress(OSError, SyntaxError), path.open("rb") as file:
        encoding = tokenize.detect_encoding(file.readline)[0].removesuffix("-sig")
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"{path}: '{encoding}' is no text encoding; remove that line") from None
    source = read_text(path, limit=limit, encoding=encoding)
    declaration = r"(coding[:=][ \t]*)[-\w.]+"
    return source if encoding == "utf-8" else re.sub(declaration, r"\1utf-8", source, count=1)


def is_environment(path: Path) -> bool:
    """Say whether this is the folder of a virtual environment, or of one of conda's."""
    return any(os.path.exists(path / mark) for mark in ("pyvenv.cfg", "conda-meta"))


def write_lock(path: Path) -> "FileLock":
    """Get the lock for changing `path`. It is re-entrant, and leaves nothing beside the file."""
    from filelock import FileLock  # Slow to import, and most commands write nothing.

    name = f"{digest(str(path.resolve()))}.lock"
    return FileLock(cache.folder("write-locks") / name, is_singleton=True)


def check_replaceable(path: Path, mark: str, remedy: str) -> None:
    """Raise `InputError` if writing to `path` would destroy a file that tfrepro did not write."""
    if not os.path.lexists(path) or has_mark(path, mark):
        return
    if not path.is_file() or path.stat().st_size > 0:
        raise InputError(f"{path}: was not written by tfrepro, and would be lost", remedy)


def has_mark(path: Path, mark: str) -> bool:
    """Say whether the file has the words that tfrepro writes into every file of its kind."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return mark.encode() in file.read(MEGABYTE)


def partial_path(path: Path) -> Path:
    """Name the file in which the new content of `path` is written, before it takes its place."""
    return path.with_name(f".{path.name}.partial")


def write_text(path: Path, text: str) -> None:
    """Replace the file with UTF-8 text, as `write_bytes` does."""
    write_bytes(path, text.encode())


def write_bytes(path: Path, data: bytes) -> None:
    """Replace the file in one step, and only if its content differs."""
    # Through a link, and not over it.
    path = path.resolve() if path.is_symlink() else path
    partial = partial_path(path)
    with write_lock(path):
        try:
            if path.is_file() and path.read_bytes() == data:
                return
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                # There may be no file yet, and not every disk has modes.
                with suppress(OSError):
                    shutil.copymode(path, partial)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        except OSError as error:
            error.filename = str(path)
            raise
        finally:
            partial.unlink(missing_ok=True)
