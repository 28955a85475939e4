"""The API survey."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tfrepro.environments import platforms
from tfrepro.record.record import Record
from tfrepro.record.surveys.api import changes
from tfrepro.record.surveys.api.sheet import ApiSheet, ApiSheets
from tfrepro.record.surveys.survey import Changes, Page, Survey

if TYPE_CHECKING:
    from tfrepro.record.surveys.measuring import Measurer


class ApiSurvey(Survey):
    """Which modules, names and keywords each release has."""

    name = ApiSheet.survey
    title = "Names"
    sheet = ApiSheet

    def measurers(self) -> list["Measurer[Any]"]:
        """Find every name, and then try the keywords that any release turned out to know."""
        from tfrepro.record.surveys.api.measuring import ArgumentMeasurer, NameMeasurer

        return [NameMeasurer(), ArgumentMeasurer()]

    def files(self, results: Path, platform: str = platforms.LOCKED) -> ApiSheets:
        """Open the one file that holds all releases."""
        return ApiSheets(results, ApiSheet, platform)

    def changes(self, record: Record, old: str, new: str) -> Changes:
        """Say which public names are removed and added."""
        names = changes.compare_names(record, old, new)
        if names and names.removed:
            return Changes(names, [changes.risk_of_removing(names.removed)])
        return Changes(names)

    def pages(self, record: Record) -> Iterator[Page]:
        """Yield the page that looks a name up."""
        yield Page("names.html", "names.html")

    def assets(self, record: Record) -> dict[str, str]:
        """Cut the survey into the files that the page and the box load."""
        from tfrepro.record.surveys.api.pages import NameFiles

        return NameFiles.of(record).files()
