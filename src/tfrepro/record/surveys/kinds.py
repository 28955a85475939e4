"""The surveys that a record can hold."""

from pathlib import Path
from typing import Any

from tfrepro.environments import platforms
from tfrepro.record.surveys.api.sheet import ApiSheet, ApiSheets
from tfrepro.record.surveys.models.sheet import ModelSheet
from tfrepro.record.surveys.packages.sheet import PackageSheet
from tfrepro.record.surveys.sheets import Sheet, Sheets

SHEETS: dict[str, type[Sheet]] = {
    kind.survey: kind for kind in (ApiSheet, PackageSheet, ModelSheet)
}


def sheets_of(survey: str, results: Path, platform: str = platforms.LOCKED) -> Sheets[Any]:
    """Open one survey's files under a `results` folder."""
    if survey == ApiSheet.survey:
        return ApiSheets(results, ApiSheet, platform)
    return Sheets(results, SHEETS[survey], platform)
