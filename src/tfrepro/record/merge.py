"""Joining records that parallel jobs wrote. Nothing that one of them lacks is ever removed.

The accounts of a cell are replayed from earliest to latest, whichever part each came from. That is
what makes a merge idempotent and independent of order.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce

from tfrepro import versions
from tfrepro.planning.cells import Row
from tfrepro.record import update
from tfrepro.record.format import CellRecord, EnvironmentRecord, ReleaseRecord, RowEdges

IsCurrent = Callable[[CellRecord], bool]


def merged_release(
    record: ReleaseRecord, parts: Sequence[ReleaseRecord], is_current: IsCurrent
) -> ReleaseRecord:
    """Merge `parts` into `record`. Within one day, a cell that `is_current` wins a tie."""

    def lateness(cell: CellRecord) -> tuple[object, ...]:
        order = versions.order(cell.tf)
        return (cell.date, len(cell.history), order, is_current(cell), cell.model_dump_json())

    accounts: dict[Row, list[CellRecord]] = defaultdict(list)
    environments: dict[str, list[EnvironmentRecord]] = defaultdict(list)
    for source in (record, *parts):
        for cell in source.cells:
            if cell not in accounts[cell.row]:
                accounts[cell.row].append(cell)
        for lock, environment in source.environments.items():
            environments[lock].append(environment)

    cells = {
        row: reduce(_succeeded, sorted(found, key=lateness) if found[1:] else found)
        for row, found in accounts.items()
    }
    described = {
        lock: max(found, key=lambda environment: environment.model_dump_json())
        for lock, found in environments.items()
    }
    checked = max(filter(None, (source.checked for source in (record, *parts))), default=None)
    return update.with_cells(record.model_copy(update={"checked": checked}), cells, described)


def latest_edges(accounts: Sequence[RowEdges], script: str | None) -> RowEdges:
    """Pick the newest of a row's search results. On the same day, prefer that of `script`."""
    return max(accounts, key=lambda row: (row.date, row.script == script, row.model_dump_json()))


def _succeeded(old: CellRecord, new: CellRecord) -> CellRecord:
    """A job that began without the record wrote no history, so it is continued here."""
    if new.history and len(new.history) >= len(old.history):
        return new
    return update.updated_cell(old, new)
