"""Removing the source lines that tracebacks and warnings quote, called *echoes*.

A signature must not match an echo. A traceback through the line `assert "shape mismatch" in text`
prints those words, though no such error has occurred.
"""

import linecache
import re

_FRAME = (
    r'File "[^\n]*", line \d+'  # a traceback, and AutoGraph from 2.7
    r"|\S+\.py:\d+ [\w<>]+(?= *\** *(?:\n|$))"  # AutoGraph in 2.6
)
_WARNING = r"[^\s:][^\n:]*\.py:\d+: \w*Warning: "
# An echo is the lines that follow a `File "x.py", line 3`, and are indented further than it.
_ECHO = r"^(([ \t]*)(?:{})[^\n]*)(?:\n\2[ \t]+(?!File \")\S[^\n]*)+"
ECHO = re.compile(_ECHO.format(f"{_FRAME}|{_WARNING}"), re.MULTILINE)
_FRAME_ECHO = re.compile(_ECHO.format(_FRAME), re.MULTILINE)
_WARNING_PLACE = re.compile(r"(?:^|\s)(/[^\n:]{1,1000}):(\d+): \w*Warning: ")
_CELL_ECHO = re.compile(r"^(<ipython-input-.*Warning: .*(?:\n  .*)*)\n  \S.*", re.MULTILINE)


def without_echoes(text: str) -> str:
    """Remove the lines of source that tracebacks and warnings quote."""
    return ECHO.sub(r"\1", text)


def without_own_echoes(text: str) -> str:
    """Remove echoes where the quoted files can be read.

    A warning's indented lines are then removed only if they really are its source line, so the rest
    of a long warning stays.
    """
    linecache.checkcache()
    places = set(_WARNING_PLACE.findall(text)) if "Warning: " in text else ()
    quoted = {linecache.getline(file, int(number)).strip() for file, number in places} - {""}
    lines = _CELL_ECHO.sub(r"\1", _FRAME_ECHO.sub(r"\1", text)).split("\n")
    return "\n".join(line for line in lines if not (line[:2] == "  " and line.strip() in quoted))
