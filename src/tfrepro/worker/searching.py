"""Searching with a user's regular expression, which may backtrack for ever."""

from __future__ import annotations

import re
import signal
import time
from typing import Callable

# What a search may take once the trial's own time is up.
GRACE_SECONDS = 2.0
# A leading `.*` is dropped: it does not change whether a search succeeds, and makes it quadratic.
_LEADING_ANYTHING = re.compile(r"\A\.\*\??(?![+{])")


class _TimeIsUp(Exception):
    pass


def _interrupt(*_: object) -> None:
    raise _TimeIsUp


class Searcher:
    """Searches within a trial's deadline. Once a search has timed out, all later ones fail."""

    def __init__(self, deadline: Callable[[], float]) -> None:
        self.too_slow: str | None = None
        self._deadline = deadline

    def search(self, pattern: str, text: str) -> re.Match[str] | None:
        """Find the first match."""
        if self.too_slow:
            return None
        seconds = max(self._deadline() - time.monotonic(), GRACE_SECONDS)
        signal.signal(signal.SIGALRM, _interrupt)
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            try:
                return re.search(_LEADING_ANYTHING.sub("", pattern), text, re.MULTILINE)
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except _TimeIsUp:
            self.too_slow = pattern
            return None
