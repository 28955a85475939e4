"""The surveys that a record can hold."""

from tfrepro.results.surveys.packages import PackageSheet
from tfrepro.results.surveys.sheets import Sheet

SHEETS: dict[str, type[Sheet]] = {kind.survey: kind for kind in (PackageSheet,)}
