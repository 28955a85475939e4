"""Grouping releases by what a script printed on them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tfrepro.features.run.outcome import Outcome
from tfrepro.planning.cells import Cell, Row
from tfrepro.verdicts.printed import Printed


@dataclass(frozen=True)
class OutputGroup:
    """The cells of one row that printed the same, and how that differs from the group before."""

    cells: list[Cell]
    printed: Printed
    diff: str | None


def group_outputs(outcomes: Sequence[Outcome]) -> list[OutputGroup]:
    """Group the cells whose output was kept, row by row and oldest first.

    Only equal outputs share a group, so what a group shows is true of each of its releases.
    """
    rows: dict[Row, list[OutputGroup]] = defaultdict(list)
    for outcome in (outcome for outcome in outcomes if outcome.outputs):
        groups, printed = rows[outcome.cell.row], Printed.of(outcome.outputs)
        if same := next((group for group in groups if group.printed == printed), None):
            same.cells.append(outcome.cell)
        else:
            diff = groups[-1].printed.diff(printed) if groups else None
            groups.append(OutputGroup([outcome.cell], printed, diff))
    return [group for groups in rows.values() for group in groups]
