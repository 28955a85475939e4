"""How new observations change the record. A run that finds nothing new leaves cells as they are."""

import datetime
from collections.abc import Iterable, Mapping
from typing import Literal

from tfrepro.planning.cells import Row
from tfrepro.record.format import CellRecord, Change, EnvironmentRecord, ReleaseRecord
from tfrepro.verdicts.judge import Verdict


def changes(old: CellRecord | None, new: CellRecord) -> list[Change]:
    """List the verdicts that changed. A first run, a new workaround and an `error` change none."""
    if old is None or new.verdict is Verdict.ERROR:
        return []
    # Finishing a draft says nothing about TensorFlow.
    if old.draft and old.script != new.script:
        return []
    edited: dict[Literal["script", "lock"], bool] = {
        "script": old.script != new.script,
        "lock": old.lock != new.lock,
    }
    following = tuple(what for what, differs in edited.items() if differs)
    pairs: list[tuple[str | None, Verdict, Verdict]] = [(None, old.verdict, new.verdict)]
    pairs += [
        (name, old.workarounds[name].verdict, workaround.verdict)
        for name, workaround in new.workarounds.items()
        if name in old.workarounds and workaround.verdict is not Verdict.ERROR
    ]
    return [
        Change(date=new.date, workaround=name, before=before, after=after, following=following)
        for name, before, after in pairs
        if after.differs_from(before)
    ]


def updated_cell(old: CellRecord | None, new: CellRecord) -> CellRecord:
    """Put `new` in the place of `old`. A workaround that could not be run keeps its old verdict."""
    workarounds = {}
    for name, workaround in new.workarounds.items():
        if workaround.verdict is not Verdict.ERROR:
            workarounds[name] = workaround
        elif old and name in old.workarounds:
            workarounds[name] = old.workarounds[name]
    new = new.model_copy(update={"workarounds": workarounds})
    if old is None:
        return new
    found = changes(old, new)
    same_inputs = (old.tf, old.script, old.lock) == (new.tf, new.script, new.lock)
    same_reason = new.verdict is not Verdict.SKIP or old.detail == new.detail
    if same_inputs and same_reason and not found and set(old.workarounds) == set(new.workarounds):
        return old
    return new.model_copy(update={"history": (*old.history, *found)})


def updated_release(
    record: ReleaseRecord,
    cells: Iterable[CellRecord],
    environments: Mapping[str, EnvironmentRecord],
    checked: datetime.date | None = None,
) -> ReleaseRecord:
    """Return the record with these cells merged in. A cell whose verdict is `error` is ignored."""
    by_row = {cell.row: cell for cell in record.cells}
    for cell in cells:
        if cell.verdict is not Verdict.ERROR:
            by_row[cell.row] = updated_cell(by_row.get(cell.row), cell)
    record = record.model_copy(update={"checked": checked or record.checked})
    return with_cells(record, by_row, {**environments, **record.environments})


def with_cells(
    record: ReleaseRecord,
    cells: Mapping[Row, CellRecord],
    environments: Mapping[str, EnvironmentRecord],
) -> ReleaseRecord:
    """The record with these cells in their stable order, and the environments that they name."""
    ordered = tuple(sorted(cells.values(), key=lambda cell: (cell.repro, cell.variant or "")))
    used = {cell.lock for cell in ordered}
    kept = {lock: environments[lock] for lock in sorted(environments) if lock in used}
    return record.model_copy(update={"cells": ordered, "environments": kept})
