"""Removing the source lines that tracebacks and warnings echo, which no signature may match."""

import re

_PLACE = (
    r'File "[^\n]*", line \d+'  # a traceback, and AutoGraph from 2.7
    r"|\S+\.py:\d+ \S+"  # AutoGraph in 2.6
    r"|[^\s:][^\n:]*\.py:\d+: \w*Warning: "
)
# An echo is whatever follows a place and is indented further than it.
ECHO = re.compile(rf"^(([ \t]*)(?:{_PLACE})[^\n]*)(?:\n\2[ \t]+(?!File \")\S[^\n]*)+", re.MULTILINE)


def without_echoes(text: str) -> str:
    """Remove the lines of source that tracebacks and warnings quote."""
    return ECHO.sub(r"\1", text)
