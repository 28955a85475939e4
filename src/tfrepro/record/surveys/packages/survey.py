"""Which versions of a package work beside each release."""

from tfrepro.record.surveys.packages.sheet import PackageSheet
from tfrepro.record.surveys.survey import Survey


class PackagesSurvey(Survey):
    """Which versions of a package work beside each release."""

    name = "packages"
    title = "Packages"
    sheet = PackageSheet
