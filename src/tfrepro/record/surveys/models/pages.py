"""The models survey, arranged as the pages show it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from tfrepro import versions
from tfrepro.console import count
from tfrepro.hashing import digest
from tfrepro.project.suite import Suite
from tfrepro.record.surveys.models import words
from tfrepro.record.surveys.models.crossings import (
    ROUTES,
    LoadCompatibility,
    ModelRecord,
    Route,
)
from tfrepro.record.surveys.models.sheet import ModelSheet
from tfrepro.record.surveys.packages import words as in_words
from tfrepro.record.surveys.sheets import Sheets


@dataclass(frozen=True)
class Outcome:
    """What became of the models on one route, with the pairs of releases that gave it."""

    anchor: str
    crossing: LoadCompatibility
    pairs: list[tuple[str, str]] = field(default_factory=list)


class Grid:
    """One route, from every release to every other."""

    def __init__(self, record: ModelRecord, route: Route) -> None:
        self.route = route
        self.page = _page(route)
        self.releases = record.releases
        # By the release that saved, and then the one that loaded.
        self.rows: dict[str, dict[str, Outcome]] = {}
        found: dict[str, Outcome] = {}
        for saved in record.releases:
            for tf in record.releases:
                if crossing := record.crossing(route, saved, tf):
                    anchor = _anchor(crossing)
                    outcome = found.setdefault(anchor, Outcome(anchor, crossing))
                    outcome.pairs.append((saved, tf))
                    self.rows.setdefault(saved, {})[tf] = outcome
        self.outcomes = list(found.values())

    def into_the_newest(self) -> list[tuple[str, Outcome]]:
        """List each outcome of a load in the newest release, with the releases that saved."""
        newest = self.releases[-1]
        saved_in = defaultdict(list)
        for saved, row in self.rows.items():
            if newest in row:
                saved_in[row[newest].anchor].append(saved)
        return [
            (in_words.releases(saved, self.releases), self.rows[saved[0]][newest])
            for saved in saved_in.values()
        ]

    def summary(self) -> str:
        """Say in a sentence how the loads in a later release went."""
        counts = self.upgrades()
        failed = "".join(f", {counts[v]} {w}" for v, w in words.FAILURES.items() if counts[v])
        total = count(counts.total(), "load")
        return f"Of {total} in a later release, {counts['same']} gave the same outputs{failed}."

    def upgrades(self) -> Counter[str]:
        """Count by verdict the loads in a later release than the one that saved."""
        return Counter(
            verdict
            for outcome in self.outcomes
            for saved, tf in outcome.pairs
            if versions.order(saved) < versions.order(tf)
            for verdict in ("same", *words.FAILURES)
            for _ in outcome.crossing.models(verdict)
        )


class ModelPages:
    """What the site shows of the models survey."""

    def __init__(self, record: ModelRecord) -> None:
        self.releases = record.releases
        self.grids = [grid for route in ROUTES if (grid := Grid(record, route)).rows]
        sheets = (sheet for tf in self.releases for sheet in record.sheets(tf).values())
        self.titles = {sheet.probe: sheet.title for sheet in sheets}

    @classmethod
    def of(cls, suite: Suite) -> "ModelPages":
        """Show what a suite has measured itself, without the bundled suite's models."""
        return cls(ModelRecord([Sheets(suite.results, ModelSheet)]))

    def for_upgrade(self) -> list[object]:
        """Return what the upgrade page needs: each outcome, with the pairs that it holds for."""
        return [
            {
                "title": words.title(outcome.crossing),
                "tally": words.tally(outcome.crossing),
                "square": in_a_square(outcome.crossing),
                "link": f"{grid.page}#{outcome.anchor}",
                "pairs": [" ".join(pair) for pair in outcome.pairs],
            }
            for grid in self.grids
            for outcome in grid.outcomes
        ]


def in_a_square(compatibility: LoadCompatibility) -> list[tuple[str, str]]:
    """Give the lines of one square of a grid, each with its verdict, in words that need no key."""
    wrong = len(compatibility.models("differs"))
    failing = compatibility.total - len(compatibility.same) - wrong
    lines = []
    if failing:
        lines.append(("1 fails" if failing == 1 else f"{failing} fail", "refused"))
    if wrong:
        lines.append((f"{wrong} wrong", "differs"))
    return lines or [("all work", "same")]


def link_to(compatibility: LoadCompatibility) -> str:
    """Give the address at which the site shows one route between two releases."""
    return f"{_page(compatibility.route)}#{_anchor(compatibility)}"


def _page(route: Route) -> str:
    return f"models/{route.name}.html"


def _anchor(compatibility: LoadCompatibility) -> str:
    """Make an HTML id that all pairs of releases with the same outcome share."""
    return f"result-{digest(repr(replace(compatibility, saved='', tf='')))[:8]}"
