"""What moving from one release to another does to each failure."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from packaging.version import Version

from tfrepro import versions
from tfrepro.formats import Device
from tfrepro.project.matrix.selection import only_one
from tfrepro.project.probes import TENSORFLOW
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.surveys.api.changes import NameChanges, compare_names
from tfrepro.record.surveys.models.crossings import LoadCompatibility
from tfrepro.record.surveys.packages.pairs import Measured, PackageRecord
from tfrepro.record.table import Entry, Table, TableRow
from tfrepro.verdicts.judge import Verdict

Effect = Literal["breaks", "heals", "stays", "differs", "unavailable", "unmeasured"]
# The worst first. `moves` needs another version; `keeps` has one that works with both.
PackageEffect = Literal["lost", "keras-2", "moves", "gained", "keeps"]

log = logging.getLogger(__name__)


class Move(NamedTuple):
    """A row that the upgrade affects."""

    entry: Entry
    row: TableRow


class PackageMove(NamedTuple):
    """A package, as it was measured on both sides of an upgrade."""

    package: str
    effect: PackageEffect
    old: Measured
    new: Measured


@dataclass(frozen=True)
class Upgrade:
    """The rows, by what moving from `old` to `new` does to them."""

    old: str
    new: str
    moves: dict[Effect, list[Move]]
    packages: list[PackageMove]
    names: NameChanges | None
    models: list[LoadCompatibility]
    # Whether any repro has been run on each of the two.
    is_recorded: bool


def between(suite: Suite, old: str, new: str, device: Device, variants: bool) -> Upgrade:
    """Compare two releases of the suite, as a user names them."""
    old, new = (versions.column(only_one(suite.matrix, spec)) for spec in (old, new))
    table = Record(suite).table(device=device, columns=[old, new])
    for note in _notes(suite, table, device):
        log.warning("note: %s", note)
    moves = compare(table, old, new, variants=variants)
    packages = compare_packages(Record(suite).packages, old, new)
    names = compare_names(Record(suite).names, old, new)
    models = Record(suite).models.between(old, new)
    is_recorded = all(record.cells for record in table.records.values())
    return Upgrade(old, new, moves, packages, names, models, is_recorded)


def _notes(suite: Suite, table: Table, device: Device) -> Iterator[str]:
    """Say what the comparison leaves out, or differs in besides TensorFlow."""
    if suite.hides_bundled:
        yield f"the failures are those of {suite.root}; outside it, you get the bundled ones"
    for tf in (tf for tf, record in table.records.items() if not record.cells):
        nearest = [c for c in suite.matrix.columns if versions.minor(c) == versions.minor(tf)]
        advice = f", or compare {nearest[0]}" if nearest and tf not in nearest else ""
        command = f"tfrepro run --tf {tf}{' --device gpu' * (device == 'gpu')}"
        where = "" if suite.writable else " in a clone"
        yield f"{tf} has no record; measure it with `{command}`{where}{advice}"
    if device == "gpu":
        yield "packages, names and models were measured on a CPU"
    pythons = {tf: r.python for tf in table.columns for r in suite.matrix.releases if r.tf == tf}
    if len(set(pythons.values())) > 1:
        both = " and ".join(f"{tf} on Python {python}" for tf, python in pythons.items())
        yield f"the record has {both}, so a change may be Python's"


def compare_packages(record: PackageRecord, old: str, new: str) -> list[PackageMove]:
    """List the packages that were surveyed on both releases and work with one, the worst first."""
    if not {old, new} <= set(record.releases):
        return []
    before, after = record.packages(old), record.packages(new)
    found = [
        PackageMove(name, _package_effect(before[name], after[name]), before[name], after[name])
        for name in sorted(before.keys() & after.keys() - {TENSORFLOW})
        if before[name].usable or after[name].usable
    ]
    return sorted(found, key=lambda move: get_args(PackageEffect).index(move.effect))


def _package_effect(old: Measured, new: Measured) -> PackageEffect:
    if not (old.usable and new.usable):
        return "lost" if old.usable else "gained"
    if old.usable[0].state == "works" and new.usable[0].state == "keras-2":
        return "keras-2"
    # Only a sample of a long range is tried, so ranges are compared and not single versions.
    ends = [
        [
            (Version(s.pairings[0].version), Version(s.pairings[-1].version))
            for s in side.spans
            if s.state == side.usable[0].state
        ]
        for side in (old, new)
    ]
    overlap = any(a <= d and c <= b for a, b in ends[0] for c, d in ends[1])
    return "keeps" if overlap else "moves"


def effect(old: Verdict | None, new: Verdict | None, *, refusal: bool = False) -> Effect | None:
    """Classify a move between verdicts; None if there is nothing to report.

    A verdict of None was not observed. With `refusal`, a pass is a better error and no cure.
    """
    if old is None or new is None:
        return "unmeasured"
    if new is Verdict.SKIP:
        return None if old is Verdict.SKIP else "unavailable"
    if new is Verdict.OTHER:
        return "differs" if old.is_conclusive else "unmeasured"
    if old is Verdict.OTHER:
        return "differs" if new.shows_bug else "unmeasured"
    if old is Verdict.SKIP:
        # The bug may be older than the means to show it, so the upgrade is not blamed.
        return "unmeasured" if new.shows_bug else None
    if old.shows_bug:
        return "stays" if new.shows_bug else "differs" if refusal else "heals"
    return "breaks" if new.shows_bug else None


def compare(table: Table, old: str, new: str, *, variants: bool) -> dict[Effect, list[Move]]:
    """Group the table's rows by what moving from `old` to `new` does to them."""
    found: dict[Effect, list[Move]] = {name: [] for name in get_args(Effect)}
    for entry in table.entries:
        for row in entry.rows if variants else entry.rows[:1]:
            refusal = bool(entry.repro.settings.refusal)
            if name := effect(observed(row, old), observed(row, new), refusal=refusal):
                found[name].append(Move(entry, row))
    return found


def observed(row: TableRow, tf: str) -> Verdict | None:
    """Give the verdict to compare. A release that a variant leaves out has none."""
    return None if row.variant and row.is_left_out(tf) else row.verdicts.get(tf)


def still_failing(entry: Entry, row: TableRow, tf: str) -> list[str]:
    """Name the variants that fail on a release, if `row` is the default one."""
    variants = () if row.variant else entry.rows[1:]
    return [
        each.variant.name
        for each in variants
        if each.variant and each.verdicts.get(tf, Verdict.SKIP).shows_bug
    ]


def state(row: TableRow, tf: str) -> str:
    """Give a row's verdict on a release as text, or else `stale` or `not run`."""
    return "stale" if tf in row.stale else str(row.verdicts.get(tf, "not run"))
