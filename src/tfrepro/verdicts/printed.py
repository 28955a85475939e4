"""Summing up what a script prints in several trials on one release, and comparing two releases.

A line is cut into tokens: numbers, words and signs. A token that is the same in every trial is
*steady*. Of one that *varies*, every value is shown: numbers as `LOW..HIGH`, and words as `{a|b}`.
So `loss 0.31 on cat` and `loss 0.35 on dog` are summed up as `loss 0.31..0.35 on {cat|dog}`.
"""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

MAX_DIFF_LINES = 200
VARYING_OUTPUT = (
    "the output varies from run to run, which could hide a change;"
    " seed what is random, and print timings to standard error"
)

_NUMBER = re.compile(r"-?[0-9]+\.?[0-9]*(?:e[-+]?[0-9]{1,4})?(?![0-9])")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|\w+|\S")
_IN_SOME_RUNS = "(in some runs) "


@dataclass(frozen=True)
class _Line:
    shown: str
    # For each token, the values that it has had. A steady line is one token.
    tokens: tuple[frozenset[str], ...]

    @property
    def varies(self) -> bool:
        return any(len(values) > 1 for values in self.tokens)

    def overlaps(self, other: "_Line") -> bool:
        if len(self.tokens) != len(other.tokens):
            return False
        return all(map(_overlap, self.tokens, other.tokens))


@dataclass(frozen=True)
class Printed:
    """What several trials on one release printed."""

    lines: tuple[_Line, ...]
    # The lines that only some of the trials printed.
    occasional: tuple[str, ...] = ()

    @classmethod
    def of(cls, outputs: Sequence[str]) -> "Printed":
        """Sum up the standard output of the trials."""
        trials = [output.removesuffix("\n").split("\n") for output in outputs]
        occasional: list[str] = []
        if len(set(map(len, trials))) > 1:
            trials, occasional = _aligned(trials)
        return cls(tuple(map(_summed_up, zip(*trials, strict=True))), tuple(occasional))

    @property
    def text(self) -> str:
        """The output, with every value of what varies."""
        shown = [line.shown for line in self.lines]
        return "\n".join([*shown, *(_IN_SOME_RUNS + line for line in self.occasional)])

    @property
    def varies(self) -> bool:
        """Whether the trials differ, in which case a change may be lost in that difference."""
        return bool(self.occasional) or any(line.varies for line in self.lines)

    def overlaps(self, other: "Printed") -> bool:
        """Say whether chance could explain every difference between the two outputs.

        It could not if a token is steady in one and varies in the other, or if two ranges of
        numbers do not overlap.
        """
        if len(self.lines) != len(other.lines) or bool(self.occasional) != bool(other.occasional):
            return False
        return all(map(_Line.overlaps, self.lines, other.lines))

    def diff(self, newer: "Printed") -> str:
        """Write a unified diff. A line that it shows as unchanged is the same in both."""
        old, new = self.text.split("\n"), newer.text.split("\n")
        return "\n".join(list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:])


def shortened(diff: str) -> str:
    """Cut a diff to a length that can be read, and say where the rest is."""
    lines = diff.split("\n")
    if len(lines) <= MAX_DIFF_LINES:
        return diff
    rest = f"... and {len(lines) - MAX_DIFF_LINES} more lines, which --json gives"
    return "\n".join([*lines[:MAX_DIFF_LINES], rest])


def _aligned(trials: Sequence[list[str]]) -> tuple[list[list[str]], list[str]]:
    """Split the trials' lines into those that every trial has, ignoring numbers, and the rest."""
    shapes = [[_shape(line) for line in lines] for lines in trials]
    # For each trial, a map from a line's index in the first trial to its index in this trial.
    places = []
    for shape in shapes:
        matcher = difflib.SequenceMatcher(None, shapes[0], shape)
        place: dict[int, int] = {}
        for first, own, size in matcher.get_matching_blocks():
            place.update((first + step, own + step) for step in range(size))
        places.append(place)
    common = [n for n in range(len(trials[0])) if all(n in place for place in places)]
    kept = []
    rest: set[str] = set()
    for lines, place in zip(trials, places, strict=True):
        numbers = {place[n] for n in common}
        kept.append([lines[n] for n in sorted(numbers)])
        rest.update(line for n, line in enumerate(lines) if n not in numbers)
    return kept, sorted(rest)


def _shape(line: str) -> tuple[str, ...]:
    return tuple("0" if _NUMBER.fullmatch(token) else token for token in _TOKEN.findall(line))


def _summed_up(versions: Sequence[str]) -> _Line:
    distinct = frozenset(versions)
    # Spaces are ignored, since NumPy pads its numbers according to their signs and lengths.
    rows = [_TOKEN.findall(version) for version in versions]
    if len(set(map(len, rows))) > 1 or all(row == rows[0] for row in rows):
        return _Line(_written(distinct), (distinct,))
    tokens = tuple(map(frozenset, zip(*rows, strict=True)))
    written = map(_written, tokens)
    return _Line(_TOKEN.sub(lambda _: next(written), versions[0]), tokens)


def _written(values: frozenset[str]) -> str:
    if len(values) == 1:
        return min(values)
    if _are_numbers(values):
        ordered = sorted(sorted(values), key=Decimal)
        return f"{ordered[0]}..{ordered[-1]}"
    return "{" + "|".join(sorted(values)) + "}"


def _overlap(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    if len(ours) == 1 or len(theirs) == 1:
        return ours == theirs
    if _are_numbers(ours) != _are_numbers(theirs):
        return False
    if not _are_numbers(ours):
        # Varying words, such as generated names, have no range to compare, so chance may explain
        # them.
        return True
    low = max(min(map(Decimal, values)) for values in (ours, theirs))
    high = min(max(map(Decimal, values)) for values in (ours, theirs))
    return low <= high


def _are_numbers(values: frozenset[str]) -> bool:
    return all(map(_NUMBER.fullmatch, values))
