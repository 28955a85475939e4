"""A log of any length, as pieces of text."""

import gzip
import logging
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import Any, cast

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.features.diagnose import markup
from tfrepro.project import notebooks

log = logging.getLogger(__name__)

CHUNK = 256 * 1024
_GZIP = b"\x1f\x8b"
# The plain form of an output that is meant to be seen in another.
_PLACEHOLDER = re.compile(r"(<[\w.]+ (object|at 0x\w+)>)?\s*")
# Editors write a notebook's keys in different orders.
_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:')
_LIST_OF_CELLS = re.compile(r'"cells"\s*:\s*\[\s*\{')
# This many characters show what kind of text a log is.
_START_LENGTH = 4096


def read_log(name: str) -> Iterator[str]:
    """Read a file, standard input for `-`, or the argument itself if it is an error's text."""
    if _is_an_error(name):
        yield name
    elif name.lower().endswith(".ipynb"):
        yield from _outputs_of(notebooks.read_cells(Path(name)))
    else:
        yield from files.decode(_read_bytes(name), errors="replace")


def unpack(log_pieces: Iterable[str]) -> Iterator[str]:
    """Give the outputs of a notebook, the text of a JUnit file, and any other log as it is."""
    pieces = iter(log_pieces)
    start = _take(pieces, _START_LENGTH).removeprefix("\ufeff")
    if markup.JUNIT.match(start):
        yield from markup.text_in(chain([start], pieces))
        return
    if _NOTEBOOK.match(start):
        start += _take(pieces, notebooks.LIMIT)
        if _is_a_notebook(start):
            if next(pieces, ""):
                raise InputError("the notebook is too large; clear the outputs that you can spare")
            yield from _outputs_of(notebooks.parse_cells(start, "the input"))
            return
    yield start
    yield from pieces


def _take(pieces: Iterator[str], length: int) -> str:
    """Join the next pieces, until they have this length or there are no more."""
    taken = []
    for piece in pieces:
        taken.append(piece)
        length -= len(piece)
        if length <= 0:
            break
    return "".join(taken)


def _is_a_notebook(text: str) -> bool:
    """Tell a notebook, even one that is cut short, from a log of JSON lines with such keys."""
    return bool(_LIST_OF_CELLS.search(text)) and '"cell_type"' in text


def _outputs_of(cells: Iterable[Any]) -> Iterator[str]:
    for cell in cells:
        yield from map(_text_of, cell.get("outputs", ()))


def _read_bytes(name: str) -> Iterator[bytes]:
    shown = name if len(name) <= 200 else f"{name[:200]}..."
    try:
        stdin = cast(BufferedReader, sys.stdin.buffer) if name == "-" else None
        with nullcontext(stdin) if stdin else open(name, "rb") as file:
            if file.peek().startswith(_GZIP):
                # `read` would lose the last piece of a file that is cut short.
                unpacked = gzip.GzipFile(fileobj=file)
                yield from iter(lambda: unpacked.read1(CHUNK), b"")
            else:
                yield from iter(lambda: file.read(CHUNK), b"")
    except EOFError:
        log.warning("%s: the gzip file is cut short, so only its start was read", shown)
    except (gzip.BadGzipFile, zlib.error):
        raise InputError(f"{shown}: a damaged gzip file; copy or download it again") from None
    except OSError as error:
        raise InputError(
            f"{shown}: cannot be read: {error.strerror}; name a log file, or pipe the text in"
        ) from None


def _is_an_error(text: str) -> bool:
    """Tell words from the name of a file, which may be mistyped and may hold a space."""
    is_like_a_file = re.fullmatch(r"[^:\n'\"]*\.(log|txt|out|err|ipynb|xml|gz)", text)
    has_words = len(text.split()) > 2 or re.search(r"\w(Error|Exception)\b", text)
    return bool(has_words) and not is_like_a_file and not os.path.exists(text)


def _text_of(output: Mapping[str, Any]) -> str:
    error = f"{output['ename']}: {output.get('evalue')}" if "ename" in output else ""
    shown = "".join(output.get("text") or _displayed(output.get("data") or {}))
    return shown + "\n".join([*(output.get("traceback") or [error]), ""])


def _displayed(forms: Mapping[str, Any]) -> str:
    plain, markdown, html = (
        "".join(forms.get(f"text/{form}") or "") for form in ("plain", "markdown", "html")
    )
    if not _PLACEHOLDER.fullmatch(plain):
        return plain
    return markdown or "".join(markup.text_in([html]))
