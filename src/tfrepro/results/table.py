"""The compatibility table as data, which every way of showing it starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tfrepro import versions
from tfrepro.planning.cells import Row, row_key, row_name
from tfrepro.project.catalogue.metadata import Variant
from tfrepro.project.catalogue.repro import Repro
from tfrepro.results import ranges
from tfrepro.results.model import CellRecord, Edge, ReleaseRecord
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

    def workaround_verdicts(self, name: str) -> dict[str, Verdict]:
        """How a workaround fared on each release that has the bug."""
        return {
            tf: self.cells[tf].workarounds[name].verdict
            for tf, verdict in self.verdicts.items()
            if verdict.shows_bug and name in self.cells[tf].workarounds
        }

    def span(self, releases: Sequence[str]) -> str:
        """Some releases in short, such as `2.6–2.9, 2.12`."""
        position = {tf: index for index, tf in enumerate(self.matrix_columns)}
        runs: list[list[str]] = []
        for tf in sorted(releases, key=versions.order):
            if runs and position.get(tf, -1) == position.get(runs[-1][-1], -3) + 1:
                runs[-1].append(tf)
            else:
                runs.append([tf])
        ends = ([ranges.label(tf, self.matrix_columns) for tf in (r[0], r[-1])] for r in runs)
        return ", ".join("–".join(dict.fromkeys(pair)) for pair in ends)


@dataclass(frozen=True)
class Entry:
    """A repro's default row and its variants."""

    repro: Repro
    rows: Sequence[TableRow]

    @property
    def is_open(self) -> bool:
        """Whether the default row fails on the newest release that could be judged."""
        return self.rows[0].is_open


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
