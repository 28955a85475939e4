"""Cells that apply, but that this run leaves out. They are shown as skipped, and never saved."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tfrepro.errors import Unavailable
from tfrepro.execution.session import Session
from tfrepro.planning.cells import Cell
from tfrepro.project.catalogue.repro import id_of


def skip_unavailable(cells: Sequence[Cell], session: Session, targets: Sequence[str]) -> list[Cell]:
    """Skip what needs a GPU where there is none, and the CUDA build unless it was asked for."""
    if session.device == "cpu":
        named = {id_of(path) for path in map(Path, targets) if not path.is_dir()}
        return [cell if cell.repro.id in named else _unless_costly(cell) for cell in cells]
    try:
        _ = session.gpus
    except Unavailable as absence:
        # Declared skips too, or they alone would start a record for a device that never ran.
        return [replace(cell, skip=str(absence), is_unavailable=True) for cell in cells]
    return list(cells)


def _unless_costly(cell: Cell) -> Cell:
    if cell.skip or cell.spec.build != "cuda" or cell.options.own_python:
        return cell
    reason = (
        "not run: it needs the CUDA build, a download of 2 to 3 GB for each release;"
        f" ask for it by name, as in `tfrepro run {cell.repro.id}`"
    )
    return replace(cell, skip=reason, is_unavailable=True)
