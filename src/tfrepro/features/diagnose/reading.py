"""A log of any length, as pieces of text."""

import gzip
import logging
import os
import re
import sys
import zlib
from collections.abc import Iterator, Mapping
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


def read_log(name: str) -> Iterator[str]:
    """Read a file, standard input for `-`, or the argument itself if it is an error's text.

    Of a notebook, only the cells' outputs are read, and of a JUnit file only the text.
    """
    if _is_an_error(name):
        yield name
    elif name.lower().endswith(".ipynb"):
        for cell in notebooks.read_cells(Path(name)):
            yield from map(_text_of, cell.get("outputs", ()))
    else:
        pieces = files.decode(_read_bytes(name), errors="replace")
        first = next(pieces, "")
        text = chain([first], pieces)
        yield from markup.text_in(text) if markup.JUNIT.match(first) else text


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
