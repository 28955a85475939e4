"""Reporting that a scan ran out of memory, which must not look like findings."""

import gc
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from tfrepro.errors import HarnessError

_T = TypeVar("_T")


def within_memory(work: Callable[[], _T]) -> _T:
    """Do some work. Raises `HarnessError` in place of `MemoryError`."""
    # Leaving the block lets go of what filled the memory, so that the error can be printed.
    with suppress(MemoryError):
        return work()
    gc.collect()
    raise HarnessError("scan ran out of memory; give it more, or fewer folders at a time")
