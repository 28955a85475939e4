"""The record's tables and details, for a terminal."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from tfrepro.console import Part, Terminal
from tfrepro.record import ranges
from tfrepro.record.advice import advice_for
from tfrepro.record.status import Status
from tfrepro.record.table import Entry, Table, TableRow
from tfrepro.record.text.ranges import STATUSES, appeared, fixed, status
from tfrepro.verdicts.judge import Verdict

STYLES = {
    Verdict.PASS: "green",
    Verdict.FAIL: "bold red",
    Verdict.FLAKY: "bold magenta",
    Verdict.OTHER: "yellow",
    Verdict.SKIP: "dim",
    Verdict.ERROR: "bold reverse red",
}


def show_grid(out: Terminal, table: Table) -> None:
    """Print the verdicts, with a line for each row and a column for each release."""
    if not table.entries:
        return
    names = [
        f"  ↳ {r.variant.name}" if r.variant and r is not e.rows[0] else r.name
        for e in table.entries
        for r in e.rows
    ]
    labels = {tf: ranges.label(tf, table.rows[0].matrix_columns) for tf in table.columns}
    # A narrow terminal gets the columns in several blocks rather than wrapped lines.
    room = out.console.width - max(map(len, names)) if out.console.is_terminal else 10_000
    per_block = max(1, room // (2 + max(6, *map(len, labels.values()))))
    for start in range(0, len(table.columns), per_block):
        block = table.columns[start : start + per_block]
        rows = zip(names, table.rows, strict=True)
        out.say()
        out.table(
            ["", *(labels[tf] for tf in block)],
            ([name, *(_cell(row, tf) for tf in block)] for name, row in rows),
        )
    if any(row.stale for row in table.rows):
        out.say("* stale: the script or its lock has changed since")


def show_ranges(out: Terminal, table: Table, statuses: Mapping[str, Status]) -> None:
    """Print where each row that fails appeared and was fixed, and its repro's status if given."""
    recorded = {name: STATUSES[found] for name, found in statuses.items()}
    rows = [
        (row.name, appeared(entry, row), fixed(entry, row), recorded.get(row.name, ""))
        for entry in table.entries
        for row in entry.rows
        if row.failure_ranges or (not row.variant and entry.has_failed)
    ]
    if rows:
        out.say()
        out.table(["", "Appeared", "Fixed", "Status in the record" * bool(statuses)], rows)


def show_details(out: Terminal, rows: Sequence[TableRow], verdicts: set[Verdict]) -> None:
    """Why cells came out as they did, once for each distinct reason."""
    reasons: dict[tuple[Verdict, str, str], list[str]] = defaultdict(list)
    for row in rows:
        groups: dict[tuple[Verdict, str], list[str]] = defaultdict(list)
        for tf, cell in row.cells.items():
            if cell.verdict in verdicts:
                groups[cell.verdict, cell.detail].append(tf)
        for (verdict, detail), releases in groups.items():
            reasons[verdict, row.span(releases), detail].append(row.name)
    if reasons:
        out.heading("Details")
    for (verdict, span, detail), names in reasons.items():
        who = ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more"
        out.say("  ", (verdict.value, STYLES[verdict]), f" {who} on {span}: {detail}")


def show_advice(out: Terminal, *entries: Entry) -> None:
    """Print a repro's workarounds, given its entry on each device."""
    repro = entries[0].repro
    for advice in advice_for(*entries):
        out.paragraph(f"Workaround: {advice.text} ({advice.status})")
    if not repro.workarounds and not repro.is_plain:
        out.paragraph(f"Workaround: {repro.settings.no_workaround or 'none is known.'}")


def show_repro(out: Terminal, table: Table, on_gpu: Entry) -> None:
    """Print all that is known of the table's one repro."""
    repro = table.entries[0].repro
    out.say((repro.id, "bold"), f": {repro.title}\n")
    out.paragraph(repro.cause)
    out.say()
    show_advice(out, table.entries[0], on_gpu)
    facts = {
        "Status": None if repro.library is None else status(table.entries[0], on_gpu),
        "A pass": repro.settings.refusal,
        "Source": repro.settings.source,
        "Upstream": repro.settings.upstream,
        "Script": repro.path,
        "Runs": f"fresh, since {repro.needs_fresh}" if repro.needs_fresh else "forked",
    }
    out.say(*(f"\n  {name + ':':9} {value}" for name, value in facts.items() if value))
    show_grid(out, table)
    show_ranges(out, table, {})
    show_details(out, table.rows, set(Verdict) - {Verdict.PASS})


def _cell(row: TableRow, tf: str) -> Part:
    if tf not in row.cells:
        return ("·", "dim")
    verdict = row.cells[tf].verdict
    return (f"{verdict}{'*' * (tf in row.stale)}", STYLES[verdict])
