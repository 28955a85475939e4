"""The result of `compare`, which `--json` prints."""

from tfrepro.features.compare import risk_words, upgrade
from tfrepro.features.compare.risks import of_upgrade
from tfrepro.formats import Model
from tfrepro.project.models.formats import Format
from tfrepro.record.surveys.models.crossings import Obstacle
from tfrepro.record.surveys.packages import words as packages
from tfrepro.verdicts.loads import LoadVerdict


class ComparedRow(Model):
    """One failure's state on the old release and on the new."""

    repro: str
    variant: str | None
    title: str
    old: str
    new: str
    detail: str


class ComparedPackage(Model):
    """What an upgrade asks of one package, with the versions that work on each side."""

    package: str
    effect: upgrade.PackageEffect
    old: tuple[str, ...]
    new: tuple[str, ...]
    detail: str


class ComparedNames(Model):
    """The public names that an upgrade removes and adds."""

    removed: tuple[str, ...]
    added: tuple[str, ...]


class ComparedObstacle(Model):
    """Models that an upgrade affects alike, and the loaders that give their outputs back."""

    verdict: LoadVerdict
    detail: str
    models: tuple[str, ...]
    ways_out: tuple[str, ...]
    fails_at_home: bool

    @classmethod
    def of(cls, obstacle: Obstacle) -> "ComparedObstacle":
        """Describe an obstacle with the keys that the JSON has."""
        return cls(
            verdict=obstacle.verdict,
            detail=obstacle.detail,
            models=obstacle.models,
            ways_out=obstacle.ways_out,
            fails_at_home=obstacle.fails_in_saving_release,
        )


class ComparedFormat(Model):
    """What the new release makes of one kind of file from the old."""

    format: Format
    file: str
    loader: str
    same: tuple[str, ...]
    obstacles: tuple[ComparedObstacle, ...]
    # Each way out that gave wrong outputs with no error, with the models that it did so for.
    misleading: dict[str, tuple[str, ...]]


class CompareResult(Model):
    """The result of `compare`: the failures, by what the upgrade does to them."""

    breaks: tuple[ComparedRow, ...]
    heals: tuple[ComparedRow, ...]
    stays: tuple[ComparedRow, ...]
    differs: tuple[ComparedRow, ...]
    unavailable: tuple[ComparedRow, ...]
    unmeasured: tuple[ComparedRow, ...]
    packages: tuple[ComparedPackage, ...]
    # None unless both releases were surveyed.
    api: ComparedNames | None
    models: tuple[ComparedFormat, ...]
    # What gets worse in any of the above, the worst first.
    hurts: tuple[risk_words.Hurt, ...]


def of_compare(found: upgrade.Upgrade) -> CompareResult:
    """Describe an upgrade."""
    rows = {
        effect: tuple(
            ComparedRow(
                repro=row.repro.id,
                variant=row.key[1],
                title=row.repro.title,
                old=upgrade.state(row, found.old),
                new=upgrade.state(row, found.new),
                detail=row.cells[found.new].detail if found.new in row.verdicts else "",
            )
            for _, row in moves
        )
        for effect, moves in found.moves.items()
    }
    moved = tuple(
        ComparedPackage(
            package=move.package,
            effect=move.effect,
            old=tuple(p.version for p in move.old.pairings if p.is_usable),
            new=tuple(p.version for p in move.new.pairings if p.is_usable),
            detail=packages.working(move.new),
        )
        for move in found.packages
    )
    api = found.names and vars(found.names)
    models = tuple(
        ComparedFormat(
            format=each.format,
            file=each.route.file,
            loader=each.route.loader,
            same=each.same,
            obstacles=tuple(ComparedObstacle.of(obstacle) for obstacle in each.obstacles),
            misleading=each.misleading,
        )
        for each in found.models
    )
    hurts = tuple(map(risk_words.tell, of_upgrade(found)))
    others = {"packages": moved, "api": api, "models": models, "hurts": hurts}
    return CompareResult.model_validate(rows | others)
