"""Working out what each upgrade does to saved models, for the index."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import get_args

from tfrepro.console import count
from tfrepro.record.index import Tables
from tfrepro.record.risks import Severity, UpgradeRisk
from tfrepro.record.surveys.models import pages, words
from tfrepro.record.surveys.models.changes import ComparedFormat, ComparedObstacle
from tfrepro.record.surveys.models.crossings import LoadCompatibility, ModelRecord, Obstacle
from tfrepro.verdicts.loads import LoadVerdict


def all_pairs(models: ModelRecord) -> Tables:
    """Give the formats and the risks as JSON data, by the saving and the loading release."""
    pairs: dict[str, dict[str, object]] = defaultdict(dict)
    for old, new in models.pairs():
        routes = models.between(old, new)
        formats = [_compared_format(each).model_dump(mode="json") for each in routes]
        pairs[old][new] = [formats, [dict(risk) for risk in _risks(routes)]]
    return pairs


def compared_obstacle(obstacle: Obstacle) -> ComparedObstacle:
    """Give an obstacle the keys that it has in JSON."""
    return ComparedObstacle(
        verdict=obstacle.verdict,
        detail=obstacle.detail,
        models=obstacle.models,
        ways_out=obstacle.ways_out,
        fails_at_home=obstacle.fails_in_saving_release,
    )


def _compared_format(compatibility: LoadCompatibility) -> ComparedFormat:
    return ComparedFormat(
        format=compatibility.format,
        file=compatibility.route.file,
        loader=compatibility.route.loader,
        title=words.title(compatibility),
        summary=words.tally(compatibility),
        same=compatibility.same,
        obstacles=tuple(map(compared_obstacle, compatibility.obstacles)),
        misleading=compatibility.misleading,
    )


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
