"""Which modules, names and keywords each release has."""

from pathlib import Path

from tfrepro.environments import platforms
from tfrepro.record.surveys.api.sheet import ApiSheet, ApiSheets
from tfrepro.record.surveys.survey import Survey


class ApiSurvey(Survey):
    """Which modules, names and keywords each release has."""

    name = "api"
    title = "Names"
    sheet = ApiSheet

    def files(self, results: Path, platform: str = platforms.LOCKED) -> ApiSheets:
        """Open the one file that holds all releases."""
        return ApiSheets(results, ApiSheet, platform)
