"""What an upgrade does to saved models."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import get_args

from tfrepro.console import count
from tfrepro.formats import Model
from tfrepro.project.models.formats import Format
from tfrepro.project.suite import Suite
from tfrepro.record.index import Tables
from tfrepro.record.record import Record
from tfrepro.record.risks import Severity, UpgradeRisk
from tfrepro.record.surveys.models import pages, words
from tfrepro.record.surveys.models.crossings import LoadCompatibility, Obstacle
from tfrepro.record.surveys.models.sheet import ModelSheet
from tfrepro.record.surveys.survey import Changes
from tfrepro.verdicts.loads import LoadVerdict


class ComparedObstacle(Model):
    """Models that an upgrade affects alike, and the loaders that give their outputs back."""

    verdict: LoadVerdict
    detail: str
    models: tuple[str, ...]
    ways_out: tuple[str, ...]
    # Whether they fail in the release that saved them too.
    fails_at_home: bool

    @classmethod
    def of(cls, obstacle: Obstacle) -> "ComparedObstacle":
        """Give an obstacle the keys that it has in JSON."""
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
    title: str
    summary: str
    same: tuple[str, ...]
    obstacles: tuple[ComparedObstacle, ...]
    # Each workaround that gave wrong outputs with no error, with the models that it did so for.
    misleading: dict[str, tuple[str, ...]]

    @classmethod
    def of(cls, compatibility: LoadCompatibility) -> "ComparedFormat":
        """Describe one route between two releases."""
        return cls(
            format=compatibility.format,
            file=compatibility.route.file,
            loader=compatibility.route.loader,
            title=words.title(compatibility),
            summary=words.tally(compatibility),
            same=compatibility.same,
            obstacles=tuple(map(ComparedObstacle.of, compatibility.obstacles)),
            misleading=compatibility.misleading,
        )


def between(record: Record, old: str, new: str) -> Changes:
    """Say what the new release makes of each kind of file from the old."""
    if old not in record.models.releases or new not in record.models.releases:
        # The index has no pair with a nightly, and these sheets are few or none.
        return _changes(record.models.between(old, new))
    formats, risks = all_pairs(record)[old][new]
    return Changes(
        tuple(map(ComparedFormat.model_validate, formats)),
        list(map(UpgradeRisk.model_validate, risks)),
    )


def all_pairs(record: Record) -> Tables:
    """Get the formats and the risks from the index, by the saving and the loading release."""
    return record.index_of(ModelSheet).tables("changes of models", _build_all_pairs)


def _build_all_pairs(suite: Suite) -> Tables:
    models = Record(suite).models
    pairs: dict[str, dict[str, object]] = defaultdict(dict)
    for old, new in product(models.releases, repeat=2):
        routes = models.between(old, new)
        formats = [ComparedFormat.of(each).model_dump(mode="json") for each in routes]
        pairs[old][new] = [formats, [dict(risk) for risk in _risks(routes)]]
    return pairs


def _changes(routes: Sequence[LoadCompatibility]) -> Changes:
    return Changes(tuple(map(ComparedFormat.of, routes)), _risks(routes))


def _risks(routes: Iterable[LoadCompatibility]) -> list[UpgradeRisk]:
    """List each route once, under its worst obstacle. The larger share of models comes first."""
    risks = []
    for compatibility in routes:
        obstacles = [each for each in compatibility.obstacles if not each.fails_in_saving_release]
        if not obstacles:
            continue
        worst = min(map(_severity, obstacles), key=get_args(Severity).index)
        affected = sum(len(each.models) for each in obstacles if _severity(each) == worst)
        risk = UpgradeRisk(
            severity=worst,
            kind="model",
            subject=words.title(compatibility),
            summary=f"{_tally(compatibility, obstacles)} {_advice(compatibility, obstacles)}",
            link=pages.link_to(compatibility),
        )
        risks.append((affected / compatibility.total, risk))
    return [risk for _, risk in sorted(risks, key=lambda pair: -pair[0])]


def _severity(obstacle: Obstacle) -> Severity:
    if obstacle.verdict == "differs":
        return "silent"
    return "work" if obstacle.ways_out else "blocked"


def _tally(compatibility: LoadCompatibility, obstacles: Sequence[Obstacle]) -> str:
    by_verdict: Counter[LoadVerdict] = Counter()
    for obstacle in obstacles:
        by_verdict[obstacle.verdict] += len(obstacle.models)
    failures = " and ".join(
        f"{by_verdict[verdict]} {word}"
        for verdict, word in words.FAILURES.items()
        if by_verdict[verdict]
    )
    tally = f"Of {count(compatibility.total, 'saved model')}, {failures}"
    if failed_before := compatibility.total - len(compatibility.same) - by_verdict.total():
        return f"{tally}, besides {failed_before} that failed already."
    return f"{tally}."


def _advice(compatibility: LoadCompatibility, obstacles: Sequence[Obstacle]) -> str:
    if stuck := sum(len(each.models) for each in obstacles if not each.ways_out):
        return f"For {stuck}, no workaround that was tried works."
    first, *others = (each.ways_out for each in obstacles)
    if shared := [loader for loader in first if all(loader in each for each in others)]:
        return words.ways_out(compatibility, shared)
    for obstacle in obstacles:
        if all(loader in compatibility.misleading for loader in obstacle.ways_out):
            return "Each has a workaround, but some of those gave other models wrong outputs."
    return "Each has a workaround."
