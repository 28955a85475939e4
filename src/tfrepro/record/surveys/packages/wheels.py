"""`results/wheels.json`: the Pythons and machines that each release has wheels for."""

import datetime
from pathlib import Path
from typing import Literal

from tfrepro import files
from tfrepro.formats import Model
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.store import read_file, render

FILE = "wheels.json"


class WheelsRecord(Model):
    """What the index lists. Nothing here was run."""

    format: Literal[1]
    # When the listing last changed.
    date: datetime.date
    # By package, version and platform: the Pythons, with spaces between.
    packages: dict[str, dict[str, dict[str, str]]]


def read_wheels(suite: Suite) -> WheelsRecord | None:
    """Read the suite's listing, or else the bundled one."""
    paths = (Suite(root).results / FILE for root in (suite.root, bundled_root()))
    return next((read_file(path, WheelsRecord) for path in paths if path.exists()), None)


def write_wheels(results: Path, new: WheelsRecord) -> bool:
    """Replace the listing with a newer one that differs. Say whether that happened."""
    with files.write_lock(path := results / FILE):
        old = read_file(path, WheelsRecord) if path.exists() else None
        if is_news := not old or (new.date >= old.date and new.packages != old.packages):
            files.write_text(path, render(new))
    return is_news
