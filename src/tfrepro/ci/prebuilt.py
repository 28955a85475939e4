"""The entries of the index that the wheel comes with. The wheel's build runs this module."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.record import Record

# Each asks the index for the entries that a feature needs, which builds them.
PREBUILT: list[Callable[[Record], object]] = [
    lambda record: record.names,
]


def write_index(out: Path) -> None:
    """Fill the bundled suite's index, and copy it into `out` as the wheel holds it."""
    record = Record(Suite(bundled_root()))
    for fill in PREBUILT:
        fill(record)
    shutil.copytree(record.index.folder, out / str(record.index.state))


if __name__ == "__main__":
    write_index(Path(sys.argv[1]))
