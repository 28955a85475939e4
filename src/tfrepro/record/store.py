"""Reading and writing the repros' verdicts and edges under `results/`."""

from collections.abc import Callable
from pathlib import Path

from tfrepro import files, versions
from tfrepro.environments import platforms
from tfrepro.errors import InputError
from tfrepro.formats import Device
from tfrepro.planning.cells import Row
from tfrepro.project.suite import Suite
from tfrepro.record.format import EdgesRecord, ReleaseRecord, RowEdges
from tfrepro.record.json_files import read_file, render
from tfrepro.record.update import with_cells


class Store:
    """The record for one platform and device."""

    def __init__(
        self, suite: Suite, platform: str = platforms.LOCKED, device: Device = "cpu"
    ) -> None:
        self.platform = platform
        self.device = device
        self._folder = suite.results / platform / device

    def path(self, tf: str) -> Path:
        """Name the file that holds a release's record. All nightlies share one."""
        return self._folder / f"{versions.column(tf)}.json"

    def read(self, tf: str) -> ReleaseRecord:
        """The release's record, which is empty if it has never been run."""
        path = self.path(tf)
        place = (path.stem, self.platform, self.device)
        if not path.exists():
            return ReleaseRecord(format=1, release=place[0], platform=place[1], device=place[2])
        record = read_file(path, ReleaseRecord)
        if (found := (record.release, record.platform, record.device)) != place:
            raise InputError(f"{path}: holds the results of {' '.join(found)}; move it back")
        return record

    def update(self, tf: str, change: Callable[[ReleaseRecord], ReleaseRecord]) -> bool:
        """Apply `change` to the file as it is now, so that two runs lose nothing of each other's.

        Returns whether that changed anything.
        """
        with files.write_lock(self.path(tf)):
            record = self.read(tf)
            if (changed := change(record)) != record:
                files.write_text(self.path(tf), render(changed))
        return changed != record

    def keep_only(self, rows: set[Row]) -> set[Row]:
        """Remove the cells and edges of every other row, and return those rows."""
        gone: set[Row] = set()

        def without_others(record: ReleaseRecord) -> ReleaseRecord:
            gone.update(cell.row for cell in record.cells if cell.row not in rows)
            kept = {cell.row: cell for cell in record.cells if cell.row in rows}
            return with_cells(record, kept, record.environments)

        for path in self._folder.glob("*.json"):
            self.update(path.stem, without_others)
        for repro in {repro for repro, variant in gone if variant is None}:
            # Reading it first refuses a file that is no record of edges.
            self.read_edges(repro)
            self.edges_path(repro).unlink(missing_ok=True)
        return gone

    def forget(self, tf: str) -> bool:
        """Remove a release's record, and say whether there was one."""
        if not self.path(tf).exists():
            return False
        # Reading it first refuses a file that is no record of a release.
        self.read(tf)
        self.path(tf).unlink()
        return True

    def read_edges(self, repro: str) -> EdgesRecord:
        """Read a repro's edges, which are empty if none have been recorded."""
        path = self.edges_path(repro)
        return read_file(path, EdgesRecord) if path.exists() else EdgesRecord(format=1, repro=repro)

    def write_edges(self, repro: str, row: RowEdges) -> None:
        """Replace one row's edges, and keep those of the repro's other rows."""
        with files.write_lock(self.edges_path(repro)):
            rows = {old.variant or "": old for old in self.read_edges(repro).rows}
            rows[row.variant or ""] = row
            ordered = tuple(rows[name] for name in sorted(rows))
            record = EdgesRecord(format=1, repro=repro, rows=ordered)
            files.write_text(self.edges_path(repro), render(record))

    def edges_path(self, repro: str) -> Path:
        """Name the file that holds a repro's edges."""
        return self._folder / "edges" / f"{repro}.json"
