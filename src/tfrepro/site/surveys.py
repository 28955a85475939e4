"""The three surveys, read once for all of the site's pages and files."""

from collections.abc import Sequence
from dataclasses import dataclass

from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.record import Record
from tfrepro.record.surveys.api.names import Names
from tfrepro.record.surveys.api.sheet import ApiSheet, ApiSheets
from tfrepro.record.surveys.models.crossings import ModelRecord
from tfrepro.record.surveys.models.sheet import ModelSheet
from tfrepro.record.surveys.packages.sheet import PackageSheet
from tfrepro.record.surveys.sheets import Sheets
from tfrepro.site.models import ModelPages
from tfrepro.site.names import NameFiles
from tfrepro.site.packages import Survey


@dataclass(frozen=True)
class Surveys:
    """What one suite has measured. Another suite's site does not show the bundled surveys."""

    packages: Survey
    names: NameFiles
    models: ModelPages
    # The models survey as `diagnose` reads it, with the bundled sheets filling any gaps.
    loads: ModelRecord

    @classmethod
    def of(cls, suite: Suite, columns: Sequence[str]) -> "Surveys":
        """Read a suite's surveys."""
        surveyed = Sheets(suite.results, PackageSheet).releases()
        own = ModelRecord([Sheets(suite.results, ModelSheet)])
        return cls(
            Survey(Record(suite).packages, [tf for tf in columns if tf in surveyed]),
            NameFiles(Names(ApiSheets(suite.results, ApiSheet).record().probes)),
            ModelPages(own),
            Record(suite).models if own.releases and suite.root != bundled_root() else own,
        )
