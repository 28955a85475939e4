"""A one-line detail and a short excerpt, free of what belongs to one machine or one run."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tfrepro.verdicts.errors import Error
from tfrepro.verdicts.errors import scrub as scrub
from tfrepro.worker.echoes import without_echoes
from tfrepro.worker.protocol import Ending, Observation, Raised

DETAIL_WIDTH = 240
LINE_WIDTH = 700
LINES = 6
FRAMES = 2

_BOILERPLATE = re.compile(r"in user code:|File \"|\S+\.py:\d+ \S+|Exception encountered when")


class Evidence(NamedTuple):
    """What happened, in one line and in a few."""

    detail: str
    excerpt: str


def fingerprint(detail: str) -> str:
    """Drop numbers and quotes from a detail, so that two reports of one error compare equal."""
    return re.sub(r"[\d.]*\d|['\"`]", "", detail)[:120]


def of_observation(seen: Observation) -> Evidence:
    """Describe whatever ended a trial."""
    return of_exception(seen.exceptions[0]) if seen.ending is Ending.RAISED else of_ending(seen)


def messages(seen: Observation) -> list[str]:
    """List what ended a trial, then its causes, then errors that it only printed."""
    found = [summary_of(raised) for raised in seen.exceptions]
    if seen.ending not in (Ending.FINISHED, Ending.RAISED):
        found.append(of_ending(seen).excerpt)
    for line in _lines(scrub(seen.output[-200_000:])):
        printed = re.match(r"(?:\w+\.)*(\w*(?:Error|Exception): (.+))", line)
        is_new = printed and not any(printed[2][:60] in known for known in found)
        if printed and is_new and not _BOILERPLATE.match(printed[2]):
            found.append(_shorten(printed[1], DETAIL_WIDTH))
    return list(dict.fromkeys(found))[:LINES]


def place_of(raised: Raised) -> str:
    """Name the file that raised an exception, from its package's folder down."""
    frames = _error_of(raised).frames
    return frames[-1].split('"')[1] if frames else ""


def _error_of(raised: Raised) -> Error:
    """Read what the worker reported of an exception, without what belongs to this machine."""
    name = raised.types[0].rpartition(".")[2]
    return Error(name, scrub(raised.message), tuple(map(scrub, raised.frames)))


def summary_of(raised: Raised) -> str:
    """Give the type, and the two lines of the message that say most."""
    error = _error_of(raised)
    name, lines = error.type, _lines(error.message)
    informative = [line for line in lines if not _BOILERPLATE.match(line)] or lines
    # AutoGraph puts a stack first, and the error itself at the end.
    inner = [i for i, line in enumerate(informative) if re.match(r"\w+Error: ", line)]
    start = inner[-1] if inner and "in user code" in lines[0] else 0
    message = "\n".join(informative[start : start + 2]).removeprefix(f"{name}: ")
    return f"{name}: {_shorten(message, 2 * DETAIL_WIDTH)}".rstrip(": ")


def of_exception(raised: Raised, pattern: str | None = None, clues: Sequence[str] = ()) -> Evidence:
    """Describe an exception, keeping the lines that `pattern` and `clues` match."""
    error = _error_of(raised)
    name, lines = error.type, _lines(error.message)
    wanted = [*clues, pattern] if pattern else clues
    matched = _matching_lines(lines, wanted)
    informative = [i for i, line in enumerate(lines) if not _BOILERPLATE.match(line)]
    kept = sorted({*matched, *informative[:LINES], 0}) if lines else []
    message = "\n".join(_shorten(lines[i], LINE_WIDTH, wanted) for i in kept)
    last_frames = range(len(error.frames))[-FRAMES:]
    # A clue may be a folder that scrubbing removes.
    shown = sorted({*last_frames, *_matching_lines(raised.frames, clues)})
    excerpt = "".join(f"  {error.frames[i]}\n" for i in shown) + f"{name}: {message}"

    headline = (_matching_lines(lines, [pattern]) if pattern else []) or informative or kept
    summary = lines[headline[0]].removeprefix(f"{name}: ") if headline else ""
    detail = _shorten(f"{name}: {summary}" if summary else name, DETAIL_WIDTH)
    return Evidence(detail, excerpt.rstrip(": "))


def of_line(line: str) -> Evidence:
    """Describe a line of output."""
    excerpt = scrub(line).strip()
    without_origin = re.sub(r"^[IWEF] \S+:\d+\] ", "", " ".join(excerpt.split()))
    return Evidence(_shorten(without_origin, DETAIL_WIDTH), excerpt)


def of_ending(seen: Observation, line: str = "") -> Evidence:
    """Describe an exit, a crash or a stop, with `line` or else the last of the output."""
    ending, output = _ending(seen), line or seen.output
    output = scrub(without_echoes(output[-20_000:]))
    lines = [_shorten(line, LINE_WIDTH) for line in _lines(output)]
    # TensorFlow's start-up chatter says nothing about how the script ended.
    lines = [line for line in lines if not re.match(r"[IW] \S+:\d+\]|To enable the f", line)]
    detail = f"{ending}: {lines[-1]}" if lines and seen.status else ending
    return Evidence(_shorten(detail, DETAIL_WIDTH), "\n".join([*lines[-LINES:], f"[{ending}]"]))


def _ending(seen: Observation) -> str:
    if seen.ending is Ending.SIGNALLED:
        return f"killed by {seen.signal}"
    if seen.ending is Ending.OUT_OF_MEMORY:
        return "passed the memory limit (raise it with --memory)"
    if seen.ending is Ending.TIMED_OUT:
        return "timed out"
    return f"exit status {seen.status}" if seen.status else "exited before its end, with status 0"


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _matching_lines(lines: Sequence[str], patterns: Sequence[str]) -> list[int]:
    text = "\n".join(lines)
    found: list[int] = []
    for match in filter(None, (re.search(pattern, text, re.MULTILINE) for pattern in patterns)):
        first = text.count("\n", 0, match.start())
        found += range(first, first + min(match[0].count("\n"), 2 * LINES) + 1)
    return found


def _shorten(line: str, width: int, keeping: Sequence[str] = ()) -> str:
    """Cut the line to `width`, but keep what the patterns match beyond that."""
    if len(line) <= width:
        return line
    spans = sorted(m.span() for pattern in keeping if (m := re.search(pattern, line)))
    short, end = line[:width], width
    for start, stop in spans:
        if stop > end:
            short += (" ... " if start > end else "") + line[max(start, end) : stop][: 2 * width]
            end = stop
    return short if end == len(line) else f"{short} ..."
