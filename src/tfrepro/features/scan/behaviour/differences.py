"""The cases that do one thing on the release that code comes from, and another on a target."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tfrepro.record.surveys.behaviour.change import Change, ChangedCase, ChangeDetails, Overview


class _Step(NamedTuple):
    change: Change
    case: ChangedCase


@dataclass(eq=False)
class CaseDifference:
    """A case that silently shows `before` on the starting release, and `after` on some targets."""

    # If the case changes several times on the way, this is the first of those changes.
    change: Change
    case: ChangedCase
    before: str
    after: str
    targets: list[str] = field(default_factory=list)


def differences(
    overview: Overview,
    details_of: Callable[[str], ChangeDetails],
    start: str,
    targets: Mapping[str, str],
) -> list[CaseDifference]:
    """Compare a set-up with those of some releases, older or newer. The most harmful comes first.

    `start` is a set-up's key, and `targets` gives the key of each release.
    """
    order = {setup.key: number for number, setup in enumerate(overview.setups)}
    positions = [order[key] for key in (start, *targets.values())]
    steps_by_case: dict[tuple[str, str], list[_Step]] = defaultdict(list)
    for change in overview.changes:
        if change.is_silent and min(positions) < order[change.new.key] <= max(positions):
            for case in details_of(change.id).cases:
                steps_by_case[case.title, case.aspect].append(_Step(change, case))

    found: dict[tuple[str, str, str, str], CaseDifference] = {}
    for steps in steps_by_case.values():
        steps.sort(key=lambda step: order[step.change.new.key])
        for release, target in targets.items():
            older, newer = sorted([start, target], key=order.__getitem__)
            on_the_way = [
                step for step in steps if order[older] < order[step.change.new.key] <= order[newer]
            ]
            if not on_the_way or not _differs(on_the_way, older, newer):
                continue
            change, case = on_the_way[0]
            before, after = case.before, on_the_way[-1].case.after
            if target == older:
                before, after = after, before
            key = (change.id, case.title, before, after)
            if key not in found:
                found[key] = CaseDifference(change, case, before, after)
            found[key].targets.append(release)
    return list(found.values())


def _differs(steps: Sequence[_Step], older: str, newer: str) -> bool:
    """Say whether a case runs on both releases, and has not come back to where it began."""
    first, last = steps[0].case, steps[-1].case
    return older in first.as_before and newer in last.as_after and newer not in first.as_before
