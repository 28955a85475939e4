"""Building a table from the record, or from the outcomes of one run."""

from collections import defaultdict
from collections.abc import Sequence

from tfrepro import versions
from tfrepro.environments import platforms
from tfrepro.environments.locks.store import Locks
from tfrepro.formats import Device
from tfrepro.planning.cells import Cell, Options, plan_cell, row_key
from tfrepro.project.catalogue.metadata import Variant
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.suite import Suite
from tfrepro.results.model import CellRecord, Edge
from tfrepro.results.store import Store
from tfrepro.results.table import Entry, Table, TableRow
from tfrepro.workflows.run.outcome import Outcome


def recorded_table(
    suite: Suite,
    repros: Sequence[Repro] | None = None,
    *,
    platform: str = platforms.LOCKED,
    device: Device = "cpu",
    columns: Sequence[str] | None = None,
) -> Table:
    """Unless `columns` says otherwise: the matrix's, and `nightly` once it has been run."""
    matrix, store, locks = suite.matrix, Store(suite, platform, device), Locks(suite, platform)
    if columns is None:
        columns = matrix.columns + [versions.NIGHTLY] * store.path(versions.NIGHTLY).exists()
    records = {tf: store.read(tf) for tf in columns}
    cells = {tf: {cell.row: cell for cell in record.cells} for tf, record in records.items()}
    options = Options(device=device)

    def row(repro: Repro, variant: Variant | None) -> TableRow:
        key = row_key(repro, variant)
        found = {tf: cells[tf][key] for tf in columns if key in cells[tf]}
        stale = frozenset(
            tf
            for tf, cell in found.items()
            if is_stale(
                cell, plan_cell(repro, variant, matrix.release(cell.tf), matrix, options), locks
            )
        )
        return TableRow(repro, variant, matrix.columns, found, stale, _edges(store, repro, key[1]))

    chosen = suite.repros if repros is None else repros
    entries = [Entry(repro, [row(repro, variant) for variant in repro.rows]) for repro in chosen]
    return Table(columns, entries, records)


def run_table(suite: Suite, store: Store, outcomes: Sequence[Outcome]) -> Table:
    grouped: dict[Repro, dict[str | None, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        grouped[outcome.cell.repro][outcome.cell.row[1]].append(outcome)

    def row(found: list[Outcome]) -> TableRow:
        cell = found[0].cell
        cells = {versions.column(outcome.cell.tf): outcome.record for outcome in found}
        edges = _edges(store, cell.repro, cell.row[1]) if cell.is_recordable else ()
        return TableRow(cell.repro, cell.variant, suite.matrix.columns, cells, edges=edges)

    columns = sorted({versions.column(o.cell.tf) for o in outcomes}, key=versions.order)
    return Table(columns, [Entry(r, list(map(row, rows.values()))) for r, rows in grouped.items()])


def is_stale(record: CellRecord, cell: Cell, locks: Locks) -> bool:
    if record.script != cell.repro.digest or bool(cell.skip) != (record.lock is None):
        return True
    # A lock that is resolved on demand may not be on this machine, and then cannot be compared.
    lock = None if cell.skip else locks.find(cell.spec)
    return lock is not None and lock.digest != record.lock


def _edges(store: Store, repro: Repro, variant: str | None) -> Sequence[Edge]:
    rows = store.read_edges(repro.id).rows
    return next((r.edges for r in rows if (r.variant, r.script) == (variant, repro.digest)), ())
