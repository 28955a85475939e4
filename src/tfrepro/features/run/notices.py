"""What a reader should know beside a run's verdicts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tfrepro import versions
from tfrepro.features.run.outcome import Outcome
from tfrepro.planning.cells import Row
from tfrepro.running.notices import add_on_notices
from tfrepro.verdicts.judge import Verdict


def with_notices(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Add what may explain a verdict, apart from the script and the release."""
    return [
        replace(
            outcome,
            notices=(
                *outcome.notices,
                *add_on_notices(outcome.cell.add_ons, outcome.cell.tf, outcome.cell.env),
            ),
        )
        if outcome.verdict in (Verdict.FAIL, Verdict.FLAKY, Verdict.OTHER)
        else outcome
        for outcome in _with_python_changes(outcomes)
    ]


def _with_python_changes(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Add a notice where a script's verdict changes and its Python does too."""
    rows: dict[Row, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        # The catalogue's edges are traced to their cause, Python included.
        if outcome.verdict.is_conclusive and not outcome.cell.is_recordable:
            rows[outcome.cell.row].append(outcome)
    noted = {}
    for old, new in (pair for row in rows.values() for pair in pairwise(row)):
        before, after = (versions.minor(side.cell.spec.python) for side in (old, new))
        if before != after and old.verdict.differs_from(new.verdict):
            notice = (
                f"Python changes as well between {old.cell.tf} and {new.cell.tf}, from {before}"
                f" to {after}; hold it with --python, or let `tfrepro bisect` tell the two apart"
            )
            noted[new.cell] = replace(new, notices=(*new.notices, notice))
    return [noted.get(outcome.cell, outcome) for outcome in outcomes]
