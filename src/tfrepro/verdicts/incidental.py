"""Removing from a script's output what only says where and when it ran.

Each thing is removed only where it is known to be incidental. `2.15.1` goes if it is the version
of the TensorFlow that ran, and a time goes if it is the time of the trial. A version number or a
date in the script's data stays, so a change in it is seen.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timezone

from packaging.version import InvalidVersion, Version

# A printed time may be rounded, and a container's clock may be a little off.
_CLOCK_SLACK_SECONDS = 60

_TIME = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d)(?:[.,]\d+)?")
_VERSION = re.compile(r"(?<![\d.])\d+\.\d+\.\d+(?:[-.]?(?:a|b|rc|dev|post)\d+)?(?!\.?\d)")
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_PLACES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        # An address in Python's own forms: `<Net at 0x...>`, a code object or a weak reference.
        (r"""(?<= at )0x[0-9a-fA-F]{6,}(?=>|(?:, file "|; to |; dead| to )[^\n]*>)""", "0x..."),
        (r"(?<![\w.:/])/(?:(?! /)[^\"'\n:])*?/(?:site|dist)-packages/", "<packages>/"),
        (r"(?<![\w.:/])/(?:(?! /)[^\"'\n:])*?/trial/(work|tmp|home)\b", r"<\1>"),
        (r"(?<=<tmp>/)(tmp|__autograph_generated_file)[a-z0-9_]{8}\b", r"\1..."),
        # The last lines of pytest and of unittest.
        (r"(?m)^([= ]*\d+ (?:passed|failed|skipped).* in |Ran \d+ tests? in )[\d.]+s", r"\1<time>"),
    ]
]
_KERAS_PROGRESS = re.compile(
    r" *\d+/(\d+|Unknown)( \[[=>.]+\]| ━+| -)?( ETA:| -)? ?(\d+s|ETA|\d+:)"
)
# Each Keras draws its bar and its timings in its own way.
_BAR_AND_TIMINGS = re.compile(
    r"^ +| (\[[=>.]+\]|━+)(?= |$)| -? ?\d+s(?= |$)| -? ?\d+[mu]?s/(step|epoch|sample)| +$"
)


def without_the_clock(output: str, started: float, ended: float) -> str:
    """Replace the times that lie within a trial, whose ends are given as `time.time` gives them."""

    def replaced(found: re.Match[str]) -> str:
        with suppress(ValueError, OverflowError, OSError):
            local = datetime.fromisoformat(found[1])
            for moment in (local, local.replace(tzinfo=timezone.utc)):
                seconds = moment.timestamp()
                if started - _CLOCK_SLACK_SECONDS <= seconds <= ended + _CLOCK_SLACK_SECONDS:
                    return "<now>"
        return found[0]

    return _TIME.sub(replaced, output)


def without_the_set_up(output: str, installed: Collection[str]) -> str:
    """Replace the `installed` versions, addresses, the trial's folders and Keras's timings."""
    known = set(map(_normalized, installed))

    def replaced(found: re.Match[str]) -> str:
        return "<version>" if _normalized(found[0]) in known else found[0]

    lines = []
    for line in _COLOUR.sub("", output).split("\n"):
        lines += _states(line)
    text = "\n".join(lines)
    for pattern, replacement in _PLACES:
        text = pattern.sub(replacement, text)
    return _VERSION.sub(replaced, text)


def _states(line: str) -> list[str]:
    """Split a line that was overwritten into its states. Of a progress bar, keep only the last."""
    states = [state for state in re.split(r"[\r\x08]", line) if state] or [""]
    kept = []
    for state, following in zip(states, [*states[1:], ""], strict=True):
        if not _KERAS_PROGRESS.match(state):
            kept.append(state)
        elif not _KERAS_PROGRESS.match(following):
            kept.append(_BAR_AND_TIMINGS.sub("", state))
    return kept


def _normalized(version: str) -> str:
    try:
        return str(Version(version))
    except InvalidVersion:
        return version
