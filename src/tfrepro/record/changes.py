"""The changes in the record's history, as one list."""

from collections.abc import Iterable
from dataclasses import dataclass

from tfrepro import versions
from tfrepro.planning.cells import row_name
from tfrepro.record.format import CellRecord, Change, ReleaseRecord


@dataclass(frozen=True)
class Event:
    """One change of verdict, with the cell and the release's record that it belongs to."""

    record: ReleaseRecord
    cell: CellRecord
    change: Change
    # Its place in the cell's history, which tells two changes of one day apart.
    index: int

    @property
    def subject(self) -> str:
        """What changed: the row, the workaround if it was one, and the release."""
        workaround = f", {self.change.workaround}," if self.change.workaround else ""
        device = " (GPU)" if self.record.device == "gpu" else ""
        return f"{row_name(self.cell.row)}{workaround} on {self.record.release}{device}"

    @property
    def headline(self) -> str:
        """The subject with its old and new verdicts, on one line."""
        return f"{self.subject}: {self.change.before} → {self.change.after}"

    @property
    def circumstance(self) -> str:
        """A phrase that says whether the script or the lock had changed too."""
        edited = " and ".join(self.change.following)
        return f"after a change of {edited}" if edited else "with the same script and lock"


def events(records: Iterable[ReleaseRecord]) -> list[Event]:
    """List every change in the records' histories, newest first."""
    found = [
        Event(record, cell, change, index)
        for record in sorted(records, key=lambda r: (versions.order(r.release), r.device))
        for cell in record.cells
        for index, change in reversed(list(enumerate(cell.history)))
    ]
    return sorted(found, key=lambda event: event.change.date, reverse=True)
