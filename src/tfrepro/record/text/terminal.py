"""Tables of verdicts and their details, for a terminal."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from tfrepro import versions
from tfrepro.console import Part, Terminal
from tfrepro.record.advice import advice_for
from tfrepro.record.status import Status
from tfrepro.record.table import Entry, Table, TableRow
from tfrepro.record.text.ranges import STATUSES, appeared, fixed, has_range
from tfrepro.record.text.styles import STYLES as STYLES
from tfrepro.verdicts.judge import Verdict

# A row's name, its verdict by release, and the releases whose verdict is stale.
_GridRow = tuple[str, Mapping[str, str], Collection[str]]
_NARROWEST_COLUMN = 6
_MOST_NAMED = 3


def show_grid(out: Terminal, table: Table) -> None:
    """Print the verdicts, with a line for each row and a column for each release."""
    if not table.entries:
        return
    rows: list[_GridRow] = []
    for entry in table.entries:
        for row in entry.rows:
            name = (
                f"  ↳ {row.variant.name}" if row.variant and row is not entry.rows[0] else row.name
            )
            verdicts = {tf: cell.verdict.value for tf, cell in row.cells.items()}
            rows.append((name, verdicts, row.stale))
    columns = table.rows[0].matrix_columns
    print_grid(out, {tf: versions.label(tf, columns) for tf in table.columns}, rows)


def print_grid(out: Terminal, labels: Mapping[str, str], rows: Sequence[_GridRow]) -> None:
    """Print rows of verdicts under the label of each release."""
    releases = list(labels)
    per_block = len(releases)
    if out.console.is_terminal:
        # A narrow terminal gets the columns in several blocks rather than wrapped lines.
        room = out.console.width - max(len(name) for name, _, _ in rows)
        column_width = 2 + max(_NARROWEST_COLUMN, *map(len, labels.values()))
        per_block = max(1, room // column_width)
    for start in range(0, len(releases), per_block):
        block = releases[start : start + per_block]
        lines = (
            [name, *(_styled(verdicts.get(tf), tf in stale) for tf in block)]
            for name, verdicts, stale in rows
        )
        out.say()
        out.table(["", *(labels[tf] for tf in block)], lines)
    if any(stale for _, _, stale in rows):
        out.say("* stale: the script or its lock has changed since")


def show_ranges(out: Terminal, table: Table, statuses: Mapping[str, Status]) -> None:
    """Print where each row that fails appeared and was fixed, and its repro's status if given."""
    recorded = {name: STATUSES[found] for name, found in statuses.items()}
    rows = [
        (row.name, appeared(entry, row), fixed(entry, row), recorded.get(row.name, ""))
        for entry in table.entries
        for row in entry.rows
        if has_range(entry, row)
    ]
    if rows:
        out.say()
        out.table(["", "Appeared", "Fixed", "Recorded status" if statuses else ""], rows)


def show_details(out: Terminal, rows: Sequence[TableRow], verdicts: set[Verdict]) -> None:
    """Print why the rows got these verdicts."""
    print_details(out, detail_lines(rows, verdicts))


def detail_lines(rows: Sequence[TableRow], verdicts: set[Verdict]) -> list[tuple[str, str]]:
    """Give each distinct reason for these verdicts once, as the verdict and a line about it."""
    reasons: dict[tuple[Verdict, str, str], list[str]] = defaultdict(list)
    for row in rows:
        groups: dict[tuple[Verdict, str], list[str]] = defaultdict(list)
        for tf, cell in row.cells.items():
            if cell.verdict in verdicts:
                groups[cell.verdict, cell.detail].append(tf)
        for (verdict, detail), releases in groups.items():
            reasons[verdict, row.span(releases), detail].append(row.name)
    lines = []
    for (verdict, span, detail), names in reasons.items():
        who = ", ".join(names)
        if len(names) > _MOST_NAMED:
            who = f"{names[0]} and {len(names) - 1} more"
        lines.append((verdict.value, f"{who} on {span}: {detail}"))
    return lines


def print_details(out: Terminal, lines: Sequence[tuple[str, str]]) -> None:
    """Print what `detail_lines` gives."""
    if lines:
        out.heading("Details")
    for verdict, line in lines:
        out.say("  ", (verdict, STYLES[verdict]), f" {line}")


def show_advice(out: Terminal, *entries: Entry) -> None:
    """Print a repro's workarounds, given its entry on each device."""
    for line in workaround_lines(*entries):
        out.paragraph(f"Workaround: {line}")


def workaround_lines(*entries: Entry) -> list[str]:
    """Write each of a repro's workarounds with where it works, or else why it has none."""
    repro = entries[0].repro
    if not repro.workarounds and not repro.is_plain:
        return [repro.settings.no_workaround or "none is known."]
    return [f"{advice.text} ({advice.status})" for advice in advice_for(*entries)]


def _styled(verdict: str | None, is_stale: bool) -> Part:
    if verdict is None:
        return ("·", "dim")
    return (f"{verdict}*" if is_stale else verdict, STYLES[verdict])
