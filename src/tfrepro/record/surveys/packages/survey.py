"""The package survey."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tfrepro.record.record import Record
from tfrepro.record.surveys.packages import changes
from tfrepro.record.surveys.packages.sheet import PackageSheet
from tfrepro.record.surveys.survey import Changes, Page, Survey

if TYPE_CHECKING:
    from tfrepro.record.surveys.measuring import Measurer


class PackageSurvey(Survey):
    """Which versions of a package work beside each release."""

    name = PackageSheet.survey
    title = "Packages"
    sheet = PackageSheet

    def measurers(self) -> list["Measurer[Any]"]:
        """Try the versions of each package."""
        from tfrepro.record.surveys.packages.measuring import PackageMeasurer

        return [PackageMeasurer()]

    def changes(self, record: Record, old: str, new: str) -> Changes:
        """Say which packages must change with TensorFlow."""
        packages = changes.compare_packages(record.packages, old, new)
        return Changes(tuple(packages), changes.risks_of(packages))

    def pages(self, record: Record) -> Iterator[Page]:
        """Yield an overview, and a page for each release and each package."""
        from tfrepro.record.surveys.packages.pages import PackagePages, release_page

        shown = PackagePages.of(record)
        if shown.releases:
            yield Page("packages.html", "packages.html")
        for tf, found in shown.releases.items():
            yield Page(release_page(tf), "release.html", {"tf": tf, "found": found})
        for package in shown.packages:
            yield Page(package.page, "package.html", {"package": package})
