"""The compatibility table as data, which every way of showing it starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tfrepro import versions
from tfrepro.planning.cells import Row, row_key, row_name
from tfrepro.project.catalogue.metadata import Variant
from tfrepro.project.catalogue.repro import Repro
from tfrepro.record import ranges
from tfrepro.record.format import CellRecord, Edge, EnvironmentRecord, ReleaseRecord
from tfrepro.verdicts.judge import Verdict


@dataclass(frozen=True)
class TableRow:
    """The results of one repro or variant across the releases."""

    repro: Repro
    variant: Variant | None
    # Every release of the matrix, shown or not, so that a gap is known for one.
    matrix_columns: Sequence[str]
    # By column; a column that is missing has not been run.
    cells: Mapping[str, CellRecord]
    stale: frozenset[str] = frozenset()
    # Exact edges and their causes, where `bisect` has found them for this very script.
    edges: Sequence[Edge] = ()
    # What the cells ran with, by the hash of their lock.
    environments: Mapping[str, EnvironmentRecord] = field(default_factory=dict)

    @property
    def key(self) -> Row:
        """The repro's id and the variant's name, which identify the row."""
        return row_key(self.repro, self.variant)

    @property
    def name(self) -> str:
        """The row's name as it is shown to the user."""
        return row_name(self.key)

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        """The cells that still count: a stale one was observed of another script or lock."""
        return {tf: cell.verdict for tf, cell in self.cells.items() if tf not in self.stale}

    @cached_property
    def failure_ranges(self) -> list[ranges.FailureRange]:
        """The runs of releases that show the bug, oldest first. Stale cells do not count."""
        return ranges.failure_ranges(self.verdicts)

    @property
    def is_open(self) -> bool:
        """Whether the row fails on the newest release that could be judged."""
        return bool(self.failure_ranges) and self.failure_ranges[-1].first_good is None

    @property
    def last_judged(self) -> str | None:
        """The newest release on which the row passes or fails."""
        judged = (tf for tf, verdict in self.verdicts.items() if verdict.is_conclusive)
        return max(judged, key=versions.order, default=None)

    @property
    def ends_in_another_error(self) -> bool:
        """Whether it breaks in another way on a release after the last that could be judged."""
        last = self.last_judged
        return last is not None and any(
            verdict is Verdict.OTHER and versions.order(tf) > versions.order(last)
            for tf, verdict in self.verdicts.items()
        )

    def is_left_out(self, tf: str) -> bool:
        """Say whether a cell was skipped although the failure might exist on that release."""
        if self.verdicts.get(tf) is not Verdict.SKIP:
            return False
        exact, only = self.cells[tf].tf, self.repro.settings.only
        if not all(versions.within(exact, each.tf) for each in only):
            return False
        has_no_gpu = self.repro.needs_gpu and not any(c.lock for c in self.cells.values())
        return has_no_gpu or bool(self.variant and not versions.within(exact, self.variant.tf))

    def environment(self, tf: str) -> EnvironmentRecord | None:
        """Find the Python and the packages that a cell ran with."""
        return self.environments.get(self.cells[tf].lock or "") if tf in self.verdicts else None

    def workaround_verdicts(self, name: str) -> dict[str, Verdict]:
        """How a workaround fared on each release that has the bug."""
        return {
            tf: self.cells[tf].workarounds[name].verdict
            for tf, verdict in self.verdicts.items()
            if verdict.shows_bug and name in self.cells[tf].workarounds
        }

    def span(self, releases: Sequence[str]) -> str:
        """Some releases in short, such as `2.6–2.9, 2.12`."""
        return versions.ReleaseSet(releases).describe(among=self.matrix_columns)


@dataclass(frozen=True)
class Entry:
    """A repro's default row and its variants."""

    repro: Repro
    rows: Sequence[TableRow]

    @property
    def has_failed(self) -> bool:
        """Whether any row shows the failure."""
        return any(row.failure_ranges for row in self.rows)

    @property
    def lasting_variants(self) -> list[TableRow]:
        """The variants that show the failure on later releases than the default row does.

        One that merely holds a package back from its fixed version is not among them.
        """
        default, *variants = self.rows
        if not (last := default.last_judged):
            return [row for row in variants if row.is_open]
        return [
            row
            for row in variants
            if row.is_open
            and not any(edge.against_default and edge.kind == "fixed" for edge in row.edges)
            and versions.order(row.failure_ranges[-1].last_bad) >= versions.order(last)
            and not (default.is_open and row.last_judged == last)
        ]

    @property
    def is_over(self) -> bool:
        """Whether the newest releases pass, with neither this error nor another in its place."""
        default = self.rows[0]
        return not (default.is_open or default.ends_in_another_error or self.lasting_variants)


@dataclass(frozen=True)
class Table:
    """The results on one device, with an entry for each repro and a column for each release."""

    columns: Sequence[str]
    entries: Sequence[Entry]
    # The files behind it, by column; empty for a table of one run's outcomes.
    records: Mapping[str, ReleaseRecord] = field(default_factory=dict)

    @property
    def rows(self) -> list[TableRow]:
        """The rows of every repro, in order."""
        return [row for entry in self.entries for row in entry.rows]
