"""The known faults of each version of Keras 3, by which `stack` chooses among them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from packaging.version import Version

from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.surveys.behaviour import indexed
from tfrepro.record.surveys.behaviour.change import Change
from tfrepro.versions import order

if TYPE_CHECKING:
    from tfrepro.record.table import TableRow

# A repro with a wrong result; a repro that stops; and a silent change that a later Keras took back.
Gravity = Literal["silent", "stops", "taken back"]
_WORST_FIRST: tuple[Gravity, ...] = ("silent", "stops", "taken back")


@dataclass(frozen=True)
class KerasFault:
    """Something wrong in some versions of Keras 3."""

    # A repro's id, or a change's.
    id: str
    title: str
    gravity: Gravity
    # Whether it showed, for each version of Keras with which it was run.
    seen: dict[str, bool]

    def is_in(self, keras: str) -> bool:
        """Judge a version by the nearest ones that were run. It is spared only if those were."""
        run = sorted(self.seen, key=order)
        below = [version for version in run if order(version) <= order(keras)]
        above = [version for version in run if order(version) >= order(keras)]
        return any(self.seen[version] for version in [*below[-1:], *above[:1]])


def known_faults(record: Record) -> list[KerasFault]:
    """Get the faults that the bundled suite knows of, and those of a user's suite."""
    faults: dict[str, KerasFault] = {}
    for layer in record.layers:
        for fault in layer.index.get("faults of keras", _build, list[KerasFault]):
            faults[fault.id] = fault
    return list(faults.values())


def badness(keras: str, faults: Sequence[KerasFault]) -> list[int]:
    """Make a key that sorts the version with the fewest silent faults first."""
    gravities = [fault.gravity for fault in faults if fault.is_in(keras)]
    return [gravities.count(gravity) for gravity in _WORST_FIRST]


def _build(suite: Suite) -> list[KerasFault]:
    record = Record(suite)
    overview = indexed.overview(record)
    kerases = {setup.key: setup.keras for setup in overview.setups if setup.is_released}
    # By case, the groups of set-ups on which it does the same.
    alike: dict[str, list[tuple[str, ...]]] = defaultdict(list)
    for change in overview.changes:
        for case in indexed.details(record, change.id).cases:
            alike[case.id] += [case.as_before, case.as_after]

    faults: list[KerasFault] = []
    promoted = set()
    for entry in record.table().entries:
        found_by = entry.repro.settings.behaviour or ""
        promoted.add(found_by)
        seen = _along_the_survey(entry.rows[0], alike[found_by], kerases)
        faults += _of_repro(entry.rows[0], seen | _at_edges(entry.rows[0]))
    for change in overview.changes:
        if change.case not in promoted:
            faults += _of_change(change, kerases)
    return faults


def _along_the_survey(
    row: "TableRow", groups: Sequence[Sequence[str]], kerases: Mapping[str, str]
) -> dict[str, bool]:
    """Extend a repro's verdicts to the Kerases on which the case that found it does the same."""
    verdicts = {tf: each.shows_bug for tf, each in row.verdicts.items() if each.is_conclusive}
    seen: dict[str, bool] = {}
    for group in groups:
        found = {verdicts[key] for key in group if key in verdicts}
        if len(found) == 1:
            seen |= {kerases[key]: True in found for key in group if key in kerases}
    return seen


def _at_edges(row: "TableRow") -> dict[str, bool]:
    seen = {}
    for edge in row.edges:
        cause = edge.cause
        if cause and cause.package == "keras" and cause.before and cause.after:
            seen[cause.before], seen[cause.after] = edge.kind == "fixed", edge.kind == "appeared"
    return seen


def _of_repro(row: "TableRow", seen: dict[str, bool]) -> Iterator[KerasFault]:
    """Yield a repro that has been traced to Keras 3, unless it is a user's mistake."""
    if not any(map(_is_keras_3, seen)) or row.repro.settings.upstream == "usage":
        return
    for tf, verdict in row.verdicts.items():
        environment = row.environment(tf)
        if verdict.is_conclusive and environment and "keras" in environment.packages:
            seen[environment.packages["keras"]] = verdict.shows_bug
    if row.repro.kind in ("wrong-result", "exception", "crash", "hang"):
        gravity: Gravity = "silent" if row.repro.kind == "wrong-result" else "stops"
        yield KerasFault(row.repro.id, row.repro.settings.title or row.repro.id, gravity, seen)


def _of_change(change: Change, kerases: Mapping[str, str]) -> Iterator[KerasFault]:
    """Yield a change of values that a later version of Keras 3 took back."""
    old, new = change.period_on(change.old.key), change.period_on(change.new.key)
    if change.kind not in ("values", "mask") or not old or not new:
        return
    later = change.history[change.history.index(new) + 1 :]
    is_return = any(
        each.number == new.number for each in change.history[: change.history.index(new)]
    )
    if is_return or not _is_keras_3(change.new.keras):
        return
    if any(each.number == old.number for each in later):
        seen = {}
        for key, keras in kerases.items():
            if period := change.period_on(key):
                seen[keras] = period.number == new.number
        yield KerasFault(change.id, change.title, "taken back", seen)


def _is_keras_3(version: str) -> bool:
    return Version(version).major >= 3
