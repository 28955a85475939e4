"""Copying, before a trial starts, the memory that it is likely to write to.

A forked child shares the server's pages until it writes to them. Starting TensorFlow's runtime
writes to thousands, much the same ones each time, and those faults take as long as a quick repro.
Copying early changes no byte. It needs Linux 5.14; elsewhere the child takes its faults as usual.
"""

from __future__ import annotations

import mmap
import re
from collections.abc import Iterator
from contextlib import suppress

_MADV_POPULATE_WRITE = 23
# The top byte of each 64-bit entry in /proc/PID/pagemap, where this means present and not shared.
_OWN = 0x81
_OWN_AS_ONE = bytes(byte == _OWN for byte in range(256))


class WrittenPages:
    """Made in the server; its children then tell each other through memory that they share."""

    def __init__(self) -> None:
        self._regions = [(start, mmap.mmap(-1, pages)) for start, pages in _private_regions()]

    def note(self) -> None:
        """Mark the pages that this child has made its own, those copied early among them."""
        with suppress(OSError), open("/proc/self/pagemap", "rb", buffering=0) as pagemap:
            for start, marks in self._regions:
                pagemap.seek(start // mmap.PAGESIZE * 8)
                marks[:] = pagemap.read(len(marks) * 8)[7::8].translate(_OWN_AS_ONE)

    def copy(self) -> Iterator[None]:
        """Make the noted pages this child's own, a stretch at each step."""
        with suppress(ImportError):
            import ctypes

            madvise = ctypes.CDLL(None).madvise
            madvise.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int)
            for start, marks in self._regions:
                for stretch in re.finditer(b"\x01{1,256}", marks[:]):
                    address = start + stretch.start() * mmap.PAGESIZE
                    madvise(address, len(stretch[0]) * mmap.PAGESIZE, _MADV_POPULATE_WRITE)
                    yield


def _private_regions() -> Iterator[tuple[int, int]]:
    """The address and the number of pages of the heap, and of each mapping like it."""
    with suppress(OSError), open("/proc/self/maps", "rb") as maps:
        for found in re.finditer(rb"(?m)^(\w+)-(\w+) rw-p \w+ \S+ 0 +(\[heap\])?$", maps.read()):
            start, end = int(found[1], 16), int(found[2], 16)
            yield start, (end - start) // mmap.PAGESIZE
