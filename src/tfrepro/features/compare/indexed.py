"""The known failures on each release, from the index, so that a comparison parses no repro."""

from dataclasses import dataclass
from functools import partial

from tfrepro.features.compare.effects import RowOnRelease
from tfrepro.formats import Device
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record


@dataclass(frozen=True)
class ReleaseRows:
    """Every repro and variant on one release."""

    # Whether any of them has been run on it.
    is_recorded: bool
    rows: list[RowOnRelease]


def rows_on(record: Record, tf: str, device: Device) -> ReleaseRows:
    """Get the rows of one release."""
    return record.index.get(f"rows on {tf} {device}", partial(_build, tf, device), ReleaseRows)


def fill(record: Record) -> None:
    """Build the entry of each release in the matrix."""
    for tf in record.matrix.columns:
        rows_on(record, tf, "cpu")


def _build(tf: str, device: Device, suite: Suite) -> ReleaseRows:
    from tfrepro.features.compare import rows  # Slow to import, and only building needs it.

    table = Record(suite).table(device=device, columns=[tf])
    return ReleaseRows(bool(table.records[tf].cells), rows.on_release(table, tf))
