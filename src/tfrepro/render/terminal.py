"""Tables and summaries for a terminal, or for a pipe."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from tfrepro.answers.advice import advice_for
from tfrepro.render.ranges import appeared, fixed
from tfrepro.results import ranges
from tfrepro.results.table import Entry, Table, TableRow
from tfrepro.verdicts.evidence import fingerprint
from tfrepro.verdicts.judge import Verdict

Part = str | tuple[str, str]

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

    def say(self, *parts: Part) -> None:
        """Print one line. A part is text, or text with its style."""
        self.console.print(_text(*parts))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[Part]]) -> None:
        """Print columns. On a terminal the last one wraps; elsewhere nothing does."""
        table = RichTable(box=None, pad_edge=False, show_header=any(header))
        for index, name in enumerate(header, start=1):
            table.add_column(_text(name), no_wrap=index < len(header), overflow="fold")
        for row in rows:
            table.add_row(*map(_text, row))
        width = self.console.width if self.console.is_terminal else 10_000
        for line in self.console.render_lines(
            table, self.console.options.update_width(width), pad=False
        ):
            text = Text.assemble(*((part.text, part.style or "") for part in line))
            text.rstrip()
            self.console.print(text)

    def heading(self, text: str) -> None:
        """Print a blank line, and then the text in bold."""
        self.say("\n", (text, "bold"))

    def paragraph(self, text: str, indent: str = "  ") -> None:
        """Print text indented, and wrapped to the terminal's width or 100 columns at most."""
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


def show_ranges(out: Terminal, table: Table) -> None:
    """Print where each row that fails appeared and was fixed."""
    rows = [
        (row.name, appeared(entry, row), fixed(entry, row))
        for entry in table.entries
        for row in entry.rows
        if row.failure_ranges or (not row.variant and any(r.failure_ranges for r in entry.rows))
    ]
    if rows:
        out.say()
        out.table(["", "Appeared", "Fixed"], rows)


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


def show_advice(out: Terminal, *entries: Entry) -> None:
    """Print a repro's workarounds, given its entry on each device."""
    repro = entries[0].repro
    for advice in advice_for(*entries):
        out.paragraph(f"Workaround: {advice.text} ({advice.status})")
    if not repro.workarounds and not repro.is_plain:
        out.paragraph(f"Workaround: {repro.settings.no_workaround or 'none is known.'}")


def show_repro(out: Terminal, table: Table) -> None:
    """Print all that is known of the table's one repro."""
    repro = table.entries[0].repro
    out.say((repro.id, "bold"), f": {repro.title}\n")
    out.paragraph(repro.cause)
    out.say()
    show_advice(out, table.entries[0])
    facts = {
        "Source": repro.settings.source,
        "Upstream": repro.settings.upstream,
        "Script": repro.path,
        "Runs": f"fresh, since {repro.needs_fresh}" if repro.needs_fresh else "forked",
    }
    out.say(*(f"\n  {name + ':':9} {value}" for name, value in facts.items() if value))
    show_grid(out, table)
    show_ranges(out, table)
    show_details(out, table.rows, set(Verdict) - {Verdict.PASS})


def count(number: int, noun: str) -> str:
    """Write a number with its noun, as in `2 cells`."""
    return f"{number} {noun}{'s' * (number != 1)}"


def _cell(row: TableRow, tf: str) -> Part:
    if tf not in row.cells:
        return ("·", "dim")
    verdict = row.cells[tf].verdict
    return (f"{verdict}{'*' * (tf in row.stale)}", STYLES[verdict])


def _text(*parts: Part) -> Text:
    pairs = ((part, "") if isinstance(part, str) else part for part in parts)
    return Text.assemble(*((re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", t), s) for t, s in pairs))
