"""When a bug appeared and was fixed, from one row of verdicts. It claims only what was seen."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from tfrepro import versions
from tfrepro.verdicts.judge import Verdict


@dataclass(frozen=True)
class FailureRange:
    """A run of releases that show the bug, between the nearest ones that are known not to."""

    last_good: str | None
    first_bad: str
    last_bad: str
    first_good: str | None


def failure_ranges(verdicts: Mapping[str, Verdict]) -> list[FailureRange]:
    """Group the failing releases into ranges, ignoring those that neither pass nor fail."""
    known = sorted((tf for tf in verdicts if verdicts[tf].is_conclusive), key=versions.order)
    runs = [list(run) for _, run in groupby(known, key=lambda tf: verdicts[tf].shows_bug)]
    return [
        FailureRange(
            last_good=runs[i - 1][-1] if i else None,
            first_bad=run[0],
            last_bad=run[-1],
            first_good=runs[i + 1][0] if i + 1 < len(runs) else None,
        )
        for i, run in enumerate(runs)
        if verdicts[run[0]].shows_bug
    ]


def edge_releases(verdicts: Mapping[str, Verdict]) -> set[str]:
    """The releases on both sides of every appearance and every fix."""
    sides = set()
    for found in failure_ranges(verdicts):
        for good, bad in (
            (found.last_good, found.first_bad),
            (found.first_good, found.last_bad),
        ):
            if good:
                sides |= {good, bad}
    return sides
