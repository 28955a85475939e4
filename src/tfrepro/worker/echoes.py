"""Removing the source lines that tracebacks and warnings echo, which no signature may match."""

import linecache
import re

_FRAME = (
    r'File "[^\n]*", line \d+'  # a traceback, and AutoGraph from 2.7
    r"|\S+\.py:\d+ [\w<>]+(?= *\** *(?:\n|$))"  # AutoGraph in 2.6
)
_WARNING = r"[^\s:][^\n:]*\.py:\d+: \w*Warning: "
# An echo is whatever follows a place and is indented further than it.
_ECHO = r"^(([ \t]*)(?:{})[^\n]*)(?:\n\2[ \t]+(?!File \")\S[^\n]*)+"
ECHO = re.compile(_ECHO.format(f"{_FRAME}|{_WARNING}"), re.MULTILINE)
_FRAME_ECHO = re.compile(_ECHO.format(_FRAME), re.MULTILINE)
_WARNING_PLACE = re.compile(r"(?:^|\s)(/[^\n:]{1,1000}):(\d+): \w*Warning: ")
_CELL_ECHO = re.compile(r"^(<ipython-input-.*Warning: .*(?:\n  .*)*)\n  \S.*", re.MULTILINE)


def without_echoes(text: str) -> str:
    """Remove the lines of source that tracebacks and warnings quote."""
    return ECHO.sub(r"\1", text)


def without_own_echoes(text: str) -> str:
    """Do the same where the quoted files are at hand, so a warning keeps its indented lines."""
    linecache.checkcache()
    places = set(_WARNING_PLACE.findall(text)) if "Warning: " in text else ()
    quoted = {linecache.getline(file, int(number)).strip() for file, number in places} - {""}
    lines = _CELL_ECHO.sub(r"\1", _FRAME_ECHO.sub(r"\1", text)).split("\n")
    return "\n".join(line for line in lines if not (line[:2] == "  " and line.strip() in quoted))
