"""What an upgrade harms, across the repros and the three surveys, with the worst first.

The order goes by how the harm shows and whether a way out was seen to work. The record cannot
say how many people it meets.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from tfrepro.features.compare.upgrade import Move, PackageEffect, PackageMove, Upgrade
from tfrepro.record.surveys.api.changes import NameChanges
from tfrepro.record.surveys.models.crossings import LoadCompatibility, Obstacle
from tfrepro.record.table import TableRow
from tfrepro.verdicts.judge import Verdict

# The worst first.
Severity = Literal["silent", "blocked", "work", "leak"]
_OF_PACKAGES: dict[PackageEffect, Severity] = {
    "lost": "blocked",
    "keras-2": "work",
    "moves": "work",
}


@dataclass(frozen=True)
class LostModels:
    """Models that load in the release which saved them, and not alike in the other."""

    crossing: LoadCompatibility
    obstacles: Sequence[Obstacle]


@dataclass(frozen=True)
class LostNames:
    """The public names that are removed."""

    names: Sequence[str]

    @property
    def by_size(self) -> list[tuple[str, int]]:
        """Count them by the module that held them, the largest loss first."""
        # The others mostly repeat these.
        usual = [n for n in self.names if n.startswith("tensorflow.") and ".compat." not in n]
        return Counter(name.rpartition(".")[0] for name in usual or self.names).most_common()


class Harm(NamedTuple):
    """One thing that gets worse."""

    severity: Severity
    what: PackageMove | LostNames | LostModels | Move


def of_upgrade(upgrade: Upgrade) -> list[Harm]:
    """List all that an upgrade harms. Within a severity, the repros follow the surveys."""
    harms = of_surveys(upgrade.packages, upgrade.names, upgrade.models)
    for move in upgrade.moves["breaks"]:
        if severity := severity_of(move.row, upgrade.new):
            harms.append(Harm(severity, move))
    return _worst_first(harms)


def of_surveys(
    packages: Iterable[PackageMove], names: NameChanges | None, models: Iterable[LoadCompatibility]
) -> list[Harm]:
    """List what the surveys show, within a severity in the order in which a program meets it."""
    harms = [Harm(_OF_PACKAGES[m.effect], m) for m in packages if m.effect in _OF_PACKAGES]
    if names and names.removed:
        harms.append(Harm("work", LostNames(names.removed)))
    return _worst_first([*harms, *_of_models(models)])


def severity_of(row: TableRow, tf: str) -> Severity | None:
    """Judge a failure that a release brings. A line that is only logged has no severity."""
    if row.repro.kind == "log":
        return None
    if row.repro.kind == "wrong-result":
        return "silent"
    if row.repro.kind == "leak":
        return "leak"
    tried = (row.workaround_verdicts(name).get(tf) for name in row.repro.workarounds)
    return "work" if Verdict.PASS in tried else "blocked"


def _of_models(crossings: Iterable[LoadCompatibility]) -> list[Harm]:
    """List each route once, under its worst obstacle. The larger share of models comes first."""
    found = []
    for crossing in crossings:
        obstacles = [each for each in crossing.obstacles if not each.fails_in_saving_release]
        counts = Counter(_of_obstacle(each) for each in obstacles for _ in each.models)
        if counts:
            worst = min(counts, key=get_args(Severity).index)
            harm = Harm(worst, LostModels(crossing, obstacles))
            found.append((counts[worst] / crossing.total, harm))
    return [harm for _, harm in sorted(found, key=lambda pair: -pair[0])]


def _of_obstacle(obstacle: Obstacle) -> Severity:
    if obstacle.verdict == "differs":
        return "silent"
    return "work" if obstacle.ways_out else "blocked"


def _worst_first(harms: Iterable[Harm]) -> list[Harm]:
    return sorted(harms, key=lambda harm: get_args(Severity).index(harm.severity))
