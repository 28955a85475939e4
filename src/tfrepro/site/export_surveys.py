"""The API, package and models surveys in `data.json`."""

from pydantic import Field

from tfrepro.formats import Model
from tfrepro.project.models.formats import Format
from tfrepro.record.surveys.api.pages import NameFiles
from tfrepro.record.surveys.models.changes import ComparedObstacle
from tfrepro.record.surveys.models.comparing import compared_obstacle
from tfrepro.record.surveys.models.pages import ModelPages
from tfrepro.record.surveys.packages.pages import PackagePages
from tfrepro.record.surveys.packages.pairs import State


class NameGroup(Model):
    """The public names that just these releases have."""

    present: list[str]
    names: list[str]


class ApiData(Model):
    """The public names of `tensorflow` and `keras`."""

    releases: list[str]
    groups: list[NameGroup]


class PackageData(Model):
    """One package beside each release."""

    package: str
    versions: dict[str, dict[str, State]] = Field(
        description="By its version, then by release; a missing pair was not run."
    )


class OutcomeData(Model):
    """What became of the models, and the pairs of releases that gave this."""

    pairs: list[tuple[str, str]] = Field(description="The one that saved, and the one that loaded.")
    format: Format
    same: tuple[str, ...]
    obstacles: list[ComparedObstacle]


class RouteData(Model):
    """One kind of file, with one usual way to load it."""

    route: str
    title: str
    file: str
    loader: str
    outcomes: list[OutcomeData]


def api_data(names: NameFiles) -> ApiData:
    """Group the public names by the releases that have them."""
    groups = [NameGroup(present=list(releases), names=held) for releases, held in names.groups]
    return ApiData(releases=names.releases, groups=groups)


def packages_data(survey: PackagePages) -> list[PackageData]:
    """List each package with the state of every pair that was tried."""
    return [
        PackageData(
            package=package.sheet.probe,
            versions={
                version: {tf: pairing.state for tf, pairing in row.items()}
                for version, row in package.rows.items()
            },
        )
        for package in survey.packages
    ]


def models_data(models: ModelPages) -> list[RouteData]:
    """List each route with its different outcomes."""
    return [
        RouteData(
            route=grid.route.name,
            title=grid.route.title,
            file=grid.route.file,
            loader=grid.route.loader,
            outcomes=[
                OutcomeData(
                    pairs=outcome.pairs,
                    format=outcome.crossing.format,
                    same=outcome.crossing.same,
                    obstacles=[compared_obstacle(o) for o in outcome.crossing.obstacles],
                )
                for outcome in grid.outcomes
            ],
        )
        for grid in models.grids
    ]
