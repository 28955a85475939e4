"""A log of any length and any usual encoding, as pieces of text."""

import codecs
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.project.catalogue.script import NOTEBOOK_LIMIT

CHUNK = 256 * 1024


def read_log(name: str) -> Iterator[str]:
    """`-` is standard input. Of a notebook, only the cells' outputs are read."""
    if name == "-":
        yield from decode(sys.stdin.buffer)
    elif name.endswith(".ipynb"):
        yield from _notebook_outputs(Path(name))
    else:
        try:
            with open(name, "rb") as file:
                yield from decode(file)
        except OSError as error:
            shown = name if len(name) <= 200 else f"{name[:200]}..."
            raise InputError(
                f"{shown}: cannot be read: {error.strerror}; name a log file, or pipe the text in"
            ) from None


def decode(stream: BinaryIO) -> Iterator[str]:
    data = stream.read(CHUNK)
    decoder = codecs.getincrementaldecoder(_encoding(data))(errors="replace")
    while data:
        yield decoder.decode(data)
        data = stream.read(CHUNK)
    yield decoder.decode(b"", final=True)


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # With no byte order mark, UTF-16 shows as a NUL in every other place.
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _notebook_outputs(path: Path) -> list[str]:
    try:
        cells = json.loads(files.read_text(path, limit=NOTEBOOK_LIMIT))["cells"]
        return [
            "".join(output.get("text", "")) + "\n".join([*output.get("traceback", ()), ""])
            for cell in cells
            for output in cell.get("outputs", ())
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path}: not a notebook; save it again, or pipe the error in") from None
