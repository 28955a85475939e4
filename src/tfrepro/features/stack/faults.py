"""The known faults of each version of Keras 3, by which `stack` chooses among them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from packaging.version import Version

from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.surveys.behaviour import indexed
from tfrepro.record.surveys.behaviour.change import Change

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
        run = sorted(self.seen, key=Version)
        below = [version for version in run if Version(version) <= Version(keras)]
        above = [version for version in run if Version(version) >= Version(keras)]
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
    faults: list[KerasFault] = []
    for entry in record.table().entries:
        faults += _of_repro(entry.rows[0])
    for change in indexed.overview(record).changes:
        faults += _of_change(change, record)
    return faults


def _of_repro(row: "TableRow") -> Iterator[KerasFault]:
    """Yield a repro that has been traced to Keras 3, unless it is a user's mistake."""
    causes = [(edge.kind, edge.cause) for edge in row.edges if edge.cause]
    seen = {}
    for kind, cause in causes:
        if cause.package == "keras" and cause.before and cause.after:
            seen[cause.before], seen[cause.after] = kind == "fixed", kind == "appeared"
    if not any(map(_is_keras_3, seen)) or row.repro.settings.upstream == "usage":
        return
    for tf, verdict in row.verdicts.items():
        environment = row.environment(tf)
        if verdict.is_conclusive and environment and "keras" in environment.packages:
            seen.setdefault(environment.packages["keras"], verdict.shows_bug)
    if row.repro.kind in ("wrong-result", "exception", "crash", "hang"):
        gravity: Gravity = "silent" if row.repro.kind == "wrong-result" else "stops"
        yield KerasFault(row.repro.id, row.repro.settings.title or row.repro.id, gravity, seen)


def _of_change(change: Change, record: Record) -> Iterator[KerasFault]:
    """Yield a change of values that did not last, since then it can hardly have been meant."""
    old, new = change.period_on(change.old.key), change.period_on(change.new.key)
    if change.kind not in ("values", "mask") or not old or not new:
        return
    later = change.history[change.history.index(new) + 1 :]
    if not _is_keras_3(change.new.keras) or all(each.number != old.number for each in later):
        return
    seen = {}
    for setup in indexed.overview(record).setups:
        if setup.is_released and (period := change.period_on(setup.key)):
            seen[setup.keras] = period.number == new.number
    yield KerasFault(change.id, change.title, "taken back", seen)


def _is_keras_3(version: str) -> bool:
    return Version(version).major >= 3
