"""What every survey offers. `registry.py` lists the surveys."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from tfrepro.environments import platforms
from tfrepro.project.suite import Suite
from tfrepro.record.surveys.sheets import LayeredSheets, Sheet, Sheets
from tfrepro.versions import ReleaseSet


@dataclass(frozen=True)
class KnownError:
    """An error that a survey saw, for `diagnose` to look for."""

    survey: str
    probe: str
    # What failed, as the probe's sheet names it.
    subject: str
    message: str
    releases: ReleaseSet


class Survey:
    """A family of probes, and what tfrepro does with their results."""

    # As typed after `tfrepro survey`. It also names the survey's folders and its keys in JSON.
    name: ClassVar[str]
    title: ClassVar[str]
    sheet: ClassVar[type[Sheet]]

    def files(self, results: Path, platform: str = platforms.LOCKED) -> Sheets[Any]:
        """Open the survey's files under one `results` folder, to read or to write."""
        return Sheets(results, self.sheet, platform)

    def known_errors(self, suite: Suite) -> Iterator[KnownError]:
        """Yield each error in the suite's sheets and the bundled ones, with its releases."""
        sheets = LayeredSheets.of(suite, self.files)
        seen = defaultdict(list)
        for tf in sheets.releases:
            for probe, sheet in sheets.read(tf).items():
                for subject, message in sheet.errors().items():
                    seen[probe, subject, message].append(tf)
        for (probe, subject, message), releases in seen.items():
            yield KnownError(self.name, probe, subject, message, ReleaseSet(releases))
