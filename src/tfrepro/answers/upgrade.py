"""What moving from one release to another does to each failure."""

from dataclasses import dataclass
from typing import Literal

from tfrepro.answers.advice import advice_for
from tfrepro.render.terminal import STYLES, Terminal
from tfrepro.results import ranges
from tfrepro.results.table import Entry, Table, TableRow
from tfrepro.verdicts.judge import Verdict

Effect = Literal["breaks", "heals", "stays", "differs", "unavailable", "unmeasured"]

# Each one's heading, and what it means.
EFFECTS: dict[Effect, tuple[str, str]] = {
    "breaks": ("Breaks", "passes on {old}, fails on {new}"),
    "heals": ("Heals", "fails on {old}, passes on {new}"),
    "stays": ("Stays", "fails on both"),
    "differs": ("Fails differently", "an error other than the known one is involved"),
    "unavailable": ("No longer available", "runs on {old}, does not apply to {new}"),
    "unmeasured": ("Not measured", "one side has no verdict to compare"),
}


@dataclass(frozen=True)
class Move:
    entry: Entry
    row: TableRow


def effect(old: Verdict | None, new: Verdict | None) -> Effect | None:
    """None where neither release has anything to report. A verdict of None was not observed."""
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
        return "stays" if new.shows_bug else "heals"
    return "breaks" if new.shows_bug else None


def compare(table: Table, old: str, new: str, *, variants: bool) -> dict[Effect, list[Move]]:
    found: dict[Effect, list[Move]] = {name: [] for name in EFFECTS}
    for entry in table.entries:
        for row in entry.rows if variants else entry.rows[:1]:
            if name := effect(row.verdicts.get(old), row.verdicts.get(new)):
                found[name].append(Move(entry, row))
    return found


def state(row: TableRow, tf: str) -> str:
    return "stale" if tf in row.stale else str(row.verdicts.get(tf, "not run"))


def as_json(found: dict[Effect, list[Move]], old: str, new: str) -> dict[str, object]:
    def described(row: TableRow) -> dict[str, object]:
        return {
            "repro": row.repro.id,
            "variant": row.key[1],
            "title": row.repro.title,
            "old": state(row, old),
            "new": state(row, new),
            "detail": row.cells[new].detail if new in row.verdicts else "",
        }

    return {name: [described(move.row) for move in moves] for name, moves in found.items()}


def show(out: Terminal, found: dict[Effect, list[Move]], table: Table, old: str, new: str) -> None:
    columns = table.rows[0].matrix_columns if table.entries else ()
    labels = {"old": ranges.label(old, columns), "new": ranges.label(new, columns)}
    tally = ", ".join(f"{len(moves)} {name}" for name, moves in found.items())
    out.say((f"From {old} to {new}: ", "bold"), tally, ".")
    for name, moves in found.items():
        if moves:
            heading, meaning = EFFECTS[name]
            out.heading(f"{heading} ({len(moves)}): {meaning.format(**labels)}")
        for move in moves:
            _show_move(out, name, move, old, new)


def _show_move(out: Terminal, name: Effect, move: Move, old: str, new: str) -> None:
    row = move.row
    out.say("  ", (row.name, "bold"), f": {row.repro.title}")
    if name in ("breaks", "stays"):
        for advice in advice_for(move.entry):
            if row.workaround_verdicts(advice.name).get(new) is Verdict.PASS:
                out.paragraph(f"Workaround: {advice.text}", indent="    ")
                break
    elif name != "heals":
        for tf in (old, new):
            verdict = row.verdicts.get(tf)
            detail = row.cells[tf].detail if verdict in (Verdict.OTHER, Verdict.SKIP) else ""
            style = STYLES[verdict] if verdict else "dim"
            out.say(f"    {tf}: ", (state(row, tf), style), f": {detail}" if detail else "")
