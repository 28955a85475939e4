"""Joining records that parallel jobs wrote. Nothing is removed because one job lacks it.

The recorded versions of a cell are replayed from earliest to latest, whichever job each came from.
So merging twice, or in another order, gives the same result.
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

    def earliest_first(cell: CellRecord) -> tuple[object, ...]:
        order = versions.order(cell.tf)
        return (cell.date, len(cell.history), order, is_current(cell), cell.model_dump_json())

    candidates: dict[Row, list[CellRecord]] = defaultdict(list)
    environments: dict[str, list[EnvironmentRecord]] = defaultdict(list)
    for source in (record, *parts):
        for cell in source.cells:
            if cell not in candidates[cell.row]:
                candidates[cell.row].append(cell)
        for lock, environment in source.environments.items():
            environments[lock].append(environment)

    cells = {
        row: reduce(_followed_by, sorted(found, key=earliest_first) if len(found) > 1 else found)
        for row, found in candidates.items()
    }
    described = {
        lock: max(found, key=lambda environment: environment.model_dump_json())
        for lock, found in environments.items()
    }
    checked = max(filter(None, (source.checked for source in (record, *parts))), default=None)
    return update.with_cells(record.model_copy(update={"checked": checked}), cells, described)


def latest_edges(candidates: Sequence[RowEdges], script: str | None) -> RowEdges:
    """Pick the newest of a row's search results. On the same day, prefer that of `script`."""
    return max(candidates, key=lambda row: (row.date, row.script == script, row.model_dump_json()))


def _followed_by(old: CellRecord, new: CellRecord) -> CellRecord:
    """Put `new` after `old`. A job that started with no results has no history, so it gets one."""
    if new.history and len(new.history) >= len(old.history):
        return new
    return update.updated_cell(old, new)
