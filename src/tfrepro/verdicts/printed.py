"""Comparing what a script prints, apart from what changes between two runs of one release."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from tfrepro.verdicts.evidence import scrub

# Two numbers that vary differ when they are further apart than this many times their spread.
SPREADS = 3
MAX_DIFF_LINES = 60

_NUMBER = re.compile(r"(?<![\w.])-?\d+\.?\d*(?:e[-+]?\d+)?")
_NOISE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<![\d.])\d+\.\d+\.\d+(?:[-.]?(?:rc|dev|post)\d+)?(?![\d.])", "<version>"),
        # Keras's bar and its timings, which each Keras draws in its own way.
        (r" (\[[=>.]+\]|━+)(?= |$)| -? ?\d+s(?= )| -? ?\d+[mu]?s/(step|epoch|sample)", ""),
        (r"\b(passed|failed|tests?) in [\d.]+s", r"\1"),
    ]
]
_VARIES = "<varies from run to run>"


@dataclass(frozen=True)
class _Line:
    shown: str
    # The line without its numbers, and the least and the most that each of them has been.
    words: str
    numbers: tuple[tuple[float, float], ...] = ()

    def agrees_with(self, other: "_Line") -> bool:
        return self.words == other.words and all(
            max(low, its_low) - min(high, its_high) <= SPREADS * max(high - low, its_high - its_low)
            for (low, high), (its_low, its_high) in zip(self.numbers, other.numbers, strict=False)
        )


@dataclass(frozen=True)
class Printed:
    """What several trials on one release printed."""

    lines: tuple[_Line, ...]

    @classmethod
    def of(cls, outputs: Sequence[str]) -> "Printed":
        """Sum up the standard output of the trials."""
        trials = list(map(_lines, outputs))
        if len(set(map(len, trials))) > 1:
            common = set.intersection(*(set(map(_words, lines)) for lines in trials))
            firsts = ({_words(line): line for line in reversed(lines)} for lines in trials)
            order = [words for words in dict.fromkeys(map(_words, trials[0])) if words in common]
            trials = [[first[words] for words in order] + [_VARIES] for first in firsts]
        return cls(tuple(map(_summed_up, zip(*trials, strict=True))))

    @property
    def text(self) -> str:
        """The output, with `LOW..HIGH` for a number that varies."""
        return "\n".join(line.shown for line in self.lines)

    def agrees_with(self, other: "Printed") -> bool:
        """Say whether the two differ by no more than each differs from itself."""
        pairs = zip(self.lines, other.lines, strict=False)
        return len(self.lines) == len(other.lines) and all(a.agrees_with(b) for a, b in pairs)

    def diff(self, newer: "Printed") -> str:
        """Write the lines that differ, with a few around them, as a unified diff does."""
        old, new = [line.shown for line in self.lines], [line.shown for line in newer.lines]
        ours, theirs = ([line.words for line in each.lines] for each in (self, newer))
        for i, j, size in difflib.SequenceMatcher(None, ours, theirs).get_matching_blocks():
            for n in range(size):
                if self.lines[i + n].agrees_with(newer.lines[j + n]):
                    new[j + n] = old[i + n]
        lines = list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:]
        more = len(lines) - MAX_DIFF_LINES
        return "\n".join(lines[:MAX_DIFF_LINES] + [f"... and {more} more lines"] * (more > 0))


def _lines(output: str) -> list[str]:
    # Of a line that was written over, only its last state stays on the screen.
    lines = (re.split(r"[\r\x08]", line.rstrip("\r"))[-1] for line in output.split("\n"))
    text = scrub("\n".join(lines))
    for pattern, replacement in _NOISE:
        text = pattern.sub(replacement, text)
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def _words(line: str) -> str:
    # NumPy pads its numbers to suit their signs and lengths.
    return re.sub(r"\s*#\s*", "#", _NUMBER.sub("#", line))


def _summed_up(versions: Sequence[str]) -> _Line:
    if len(words := set(map(_words, versions))) > 1:
        return _Line(_VARIES, _VARIES)
    columns = [sorted(c, key=float) for c in zip(*map(_NUMBER.findall, versions), strict=False)]
    spans = iter("..".join(dict.fromkeys((column[0], column[-1]))) for column in columns)
    shown = _NUMBER.sub(lambda number: next(spans, number[0]), versions[0])
    return _Line(shown, words.pop(), tuple((float(c[0]), float(c[-1])) for c in columns))
