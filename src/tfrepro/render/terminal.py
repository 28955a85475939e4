"""Tables and summaries for a terminal, or for a pipe."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TextIO

from rich.console import Console
from rich.text import Text

from tfrepro.answers.advice import advice_for
from tfrepro.results import ranges
from tfrepro.results.table import Entry, Table, TableRow
from tfrepro.verdicts.evidence import fingerprint
from tfrepro.verdicts.judge import Verdict
from tfrepro.workflows.run.outcome import Outcome

STYLES = {
    Verdict.PASS: "green",
    Verdict.FAIL: "bold red",
    Verdict.FLAKY: "bold magenta",
    Verdict.OTHER: "yellow",
    Verdict.SKIP: "dim",
    Verdict.ERROR: "bold reverse red",
}


class Terminal:
    """Prints text as text: nothing in it is taken for markup or for a control sequence."""

    def __init__(self, stream: TextIO) -> None:
        self.console = Console(file=stream, soft_wrap=True, highlight=False, markup=False)

    def say(self, *parts: str | tuple[str, str]) -> None:
        pairs = ((part, "") if isinstance(part, str) else part for part in parts)
        safe = [(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", t), style) for t, style in pairs]
        self.console.print(Text.assemble(*safe))

    def heading(self, text: str) -> None:
        self.say("\n", (text, "bold"))

    def paragraph(self, text: str, indent: str = "  ") -> None:
        width = min(self.console.width, 100)
        for part in text.split("\n\n"):
            self.say(
                textwrap.fill(
                    " ".join(part.split()),
                    width,
                    initial_indent=indent,
                    subsequent_indent=indent,
                    break_long_words=False,
                    break_on_hyphens=False,
                )
            )


def show_grid(out: Terminal, table: Table) -> None:
    if not table.entries:
        return
    names = [
        f"  ↳ {r.variant.name}" if r.variant and r is not e.rows[0] else r.name
        for e in table.entries
        for r in e.rows
    ]
    labels = {tf: ranges.label(tf, table.rows[0].matrix_columns) for tf in table.columns}
    name_width, width = max(map(len, names)), max(6, *(len(x) + 1 for x in labels.values()))
    # A narrow terminal gets the columns in several blocks rather than wrapped lines.
    room = out.console.width - name_width - 2 if out.console.is_terminal else 10_000
    per_block = max(3, room // width)
    for start in range(0, len(table.columns), per_block):
        block = table.columns[start : start + per_block]
        out.heading(" " * (name_width + 2) + "".join(labels[tf].ljust(width) for tf in block))
        for name, row in zip(names, table.rows, strict=True):
            out.say(name.ljust(name_width + 2), *(_cell(row, tf, width) for tf in block))
    if any(row.stale for row in table.rows):
        out.say("* stale: the script or its lock has changed since")


def show_ranges(out: Terminal, table: Table) -> None:
    lines = [
        (row.name, entry.appeared(row), entry.fixed(row))
        for entry in table.entries
        for row in entry.rows
        if entry.appeared(row) != "–"
    ]
    if lines:
        first, second = (max(8, *(len(line[i]) for line in lines)) + 2 for i in (0, 1))
        out.heading("".ljust(first) + "Appeared".ljust(second) + "Fixed")
        for name, appeared, fixed in lines:
            out.say(name.ljust(first), appeared.ljust(second), fixed)


def show_details(out: Terminal, rows: Sequence[TableRow], verdicts: set[Verdict]) -> None:
    """Why cells came out as they did, once for each distinct reason."""
    reasons: dict[tuple[Verdict, str, str], list[str]] = defaultdict(list)
    for row in rows:
        groups: dict[tuple[Verdict, str], list[str]] = defaultdict(list)
        for tf, cell in row.cells.items():
            if cell.verdict in verdicts:
                # The numbers in a skip's reason are releases, not names made up on the spot.
                same = cell.detail if cell.verdict is Verdict.SKIP else fingerprint(cell.detail)
                groups[cell.verdict, same].append(tf)
        for (verdict, _), releases in groups.items():
            reasons[verdict, row.span(releases), row.cells[releases[0]].detail].append(row.name)
    if reasons:
        out.heading("Details")
    for (verdict, span, detail), names in reasons.items():
        who = names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
        out.say("  ", (verdict.value, STYLES[verdict]), f" {who} on {span}: {detail}")


def show_advice(out: Terminal, entry: Entry) -> None:
    for advice in advice_for(entry):
        out.paragraph(f"Workaround: {advice.text} ({advice.status})")
    if not entry.repro.workarounds and not entry.repro.is_plain:
        out.paragraph(f"Workaround: {entry.repro.settings.no_workaround or 'none is known.'}")


def show_differences(out: Terminal, outcomes: Sequence[Outcome]) -> None:
    counts = Counter(outcome.verdict for outcome in outcomes)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    compared = [o for o in outcomes if o.cell.is_recordable and not o.unrecorded]
    changed = [outcome for outcome in compared if outcome.changes]
    if changed:
        out.heading("Differs from the record")
    for outcome in changed:
        for change in outcome.changes:
            what = f" {change.workaround}" if change.workaround else ""
            why = " and ".join(change.following)
            why = f"after a change of {why}" if why else "with the same script and lock"
            place = f"{outcome.cell.name}{what} on {outcome.cell.tf}"
            out.say(f"  {place}: {change.before} -> {change.after}, {why}")
    out.say(f"\n{len(outcomes)} {'cell' if len(outcomes) == 1 else 'cells'}: {tally or 'none'}.")
    if compared and not changed:
        new = sum(outcome.is_new for outcome in compared)
        out.say("Nothing differs from the record", f"; {new} new or refreshed." if new else ".")


def _cell(row: TableRow, tf: str, width: int) -> tuple[str, str]:
    if tf not in row.cells:
        return ("·".ljust(width), "dim")
    verdict = row.cells[tf].verdict
    return (f"{verdict}{'*' * (tf in row.stale)}".ljust(width), STYLES[verdict])
