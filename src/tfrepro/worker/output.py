"""Watching any amount of output for patterns, in a fixed amount of memory."""

from __future__ import annotations

import re
import zlib

from .echoes import without_own_echoes
from .searching import Searcher

KEEP = 128 * 1024
BATCH = 1024 * 1024
# Carried from one batch to the next, so that a match or an echo may straddle them.
OVERLAP = 16 * 1024
CONTEXT = 400
_CODES = re.compile(r"\x1b(?:\[[0-9;?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)")


def as_shown(text: str) -> str:
    """Remove colour codes, and turn each carriage return or backspace into a new line."""
    return re.sub(r"[\r\x08]+\n?", "\n", _CODES.sub("", text))


def excerpt_around(match: re.Match[str]) -> str:
    """The line that holds the match, cut short on either side if it is long."""
    text = match.string
    start, end = match.start(), min(match.end(), match.start() + 4 * CONTEXT)
    before = text[max(0, start - CONTEXT) : start].rpartition("\n")[2]
    return before + text[start:end] + text[end : end + CONTEXT].partition("\n")[0]


class OutputWatcher:
    """The start and the end of a program's output, and the first match of each pattern in it."""

    def __init__(self, patterns: list[str], searcher: Searcher) -> None:
        self.matches: dict[str, str] = {}
        self._wanted = list(patterns)
        self._searcher = searcher
        self._unsearched = bytearray()
        self._head = bytearray()
        self._tail = bytearray()
        self._total = 0
        # A checksum of the middle that is dropped, so that outputs which differ only there still
        # differ.
        self._checksum = 0

    def feed(self, data: bytes) -> None:
        """Take the next piece of output, and search for the patterns once a batch has built up."""
        self._total += len(data)
        room = KEEP - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        self._checksum = zlib.crc32(self._tail[:-KEEP], self._checksum)
        del self._tail[:-KEEP]
        if self._wanted:
            self._unsearched += data
            if len(self._unsearched) >= BATCH:
                self._search_batch()

    def finish(self) -> str:
        """Search what is left, and return the start and the end of the output."""
        self._search(self._unsearched)
        left_out = self._total - len(self._head) - len(self._tail)
        gap = b""
        if left_out:
            gap = f"\n[{left_out} bytes left out, with checksum x{self._checksum:08x}]\n".encode()
        return (self._head + gap + self._tail).decode(errors="backslashreplace")

    def _search_batch(self) -> None:
        data = self._unsearched
        # Cut between lines where there are any, or `^` and `$` would match at the cut.
        end = data.rfind(b"\n", len(data) - OVERLAP) + 1 or len(data)
        self._search(data[:end])
        # Resume at an unindented line, since an echo is recognised only by the `File` line above
        # it.
        unindented = re.compile(rb"\n(?=\S)").search(data, end - OVERLAP, end)
        del data[: unindented.end() if unindented else end - OVERLAP]

    def _search(self, data: bytearray) -> None:
        text, search = as_shown(data.decode(errors="replace")), self._searcher.search
        # Removing echoes is slow, so do that only for the patterns that match at all.
        candidates = [pattern for pattern in self._wanted if search(pattern, text)]
        for pattern in candidates:
            match = search(pattern, without_own_echoes(text))
            if match:
                self.matches[pattern] = excerpt_around(match)
                self._wanted.remove(pattern)
