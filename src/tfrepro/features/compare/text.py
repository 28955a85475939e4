"""What `tfrepro compare` prints."""

from tfrepro import versions
from tfrepro.console import Terminal
from tfrepro.features.compare import risk_words
from tfrepro.features.compare.risks import of_upgrade
from tfrepro.features.compare.upgrade import Effect, Move, Upgrade, state, still_failing
from tfrepro.record.advice import advice_for, python_of
from tfrepro.record.ranges import label
from tfrepro.record.surveys.api.changes import by_module
from tfrepro.record.surveys.models import words
from tfrepro.record.surveys.packages import words as packages
from tfrepro.record.text.terminal import STYLES
from tfrepro.verdicts.judge import Verdict

MOST_MODULES, MOST_NAMES = 15, 6
# Each one's heading, and what it means.
EFFECTS: dict[Effect, tuple[str, str]] = {
    "breaks": ("Breaks", "passes on {old}, fails on {new}"),
    "heals": ("Heals", "fails on {old}, passes on {new}"),
    "stays": ("Stays", "fails on both"),
    "differs": ("Fails differently", "an error other than the known one is involved"),
    "unavailable": ("No longer available", "runs on {old}, does not apply to {new}"),
    "unmeasured": ("Not measured", "one side has no verdict to compare"),
}


def show(out: Terminal, upgrade: Upgrade, *, all_names: bool = False) -> None:
    """Print what will hurt most, and then each table in full."""
    old, new, found = upgrade.old, upgrade.new, upgrade.moves
    tally = ", ".join(f"{len(moves)} {name}" for name, moves in found.items())
    if not upgrade.is_recorded:
        tally, found = "the known failures were not run on both", {}
    out.say((f"From {old} to {new}: ", "bold"), tally, ".")
    if harms := of_upgrade(upgrade):
        out.heading("What will hurt most")
        risk_words.show(out, harms)
        if line := words.install_line(upgrade.models):
            out.paragraph(line)
    if upgrade.models:
        _show_models(out, upgrade)
    if upgrade.packages:
        out.heading(f"Packages: what works with {versions.minor(new)}")
        rows = (
            [
                f"  {move.package}",
                risk_words.PACKAGE_EFFECTS[move.effect],
                packages.working(move.new),
            ]
            for move in upgrade.packages
        )
        out.table([""] * 3, rows)
    if upgrade.names:
        _show_names(out, "removed", upgrade.names.removed, None if all_names else MOST_MODULES)
        _show_names(out, "added", upgrade.names.added, None if all_names else MOST_MODULES // 3)
        if upgrade.names.removed:
            command = f"tfrepro scan . --from {versions.minor(old)} --tf {versions.minor(new)}"
            out.say(f"\n`{command}` finds those that your code uses; --names lists all.")
    for name, moves in found.items():
        if moves:
            (heading, meaning), columns = EFFECTS[name], moves[0].row.matrix_columns
            labels = {"old": label(old, columns), "new": label(new, columns)}
            out.heading(f"{heading} ({len(moves)}): {meaning.format(**labels)}")
        for move in moves:
            _show_move(out, name, move, old, new)


def _show_models(out: Terminal, upgrade: Upgrade) -> None:
    old, new = versions.minor(upgrade.old), versions.minor(upgrade.new)
    out.heading(f"Models saved in {old} and loaded in {new}")
    out.table([""] * 2, ([f"  {words.title(c)}", words.tally(c)] for c in upgrade.models))
    out.say(f"\n`tfrepro models --from {old} --tf {new}` gives the errors and the ways out.")


def _show_names(out: Terminal, change: str, names: list[str], most: int | None) -> None:
    if not names:
        return
    own = sum(name.startswith("tensorflow") for name in names)
    out.heading(f"Public names {change}: {own} of tensorflow, {len(names) - own} of keras")
    groups = list(by_module(names))
    rows = (
        [f"  {module}", _first_few(held, most and MOST_NAMES)] for module, held in groups[:most]
    )
    out.table([""] * 2, rows)
    if most and len(groups) > most:
        out.say(f"  and in {len(groups) - most} more modules")


def _first_few(names: list[str], most: int | None) -> str:
    more = f" and {len(names) - most} more" if most and len(names) > most else ""
    return ", ".join(names[:most]) + more


def _show_move(out: Terminal, name: Effect, move: Move, old: str, new: str) -> None:
    row = move.row
    out.say("  ", (row.name, "bold"), f": {row.repro.title}")
    if name == "breaks" and (variants := still_failing(move.entry, row, old)):
        out.say(f"    On {versions.minor(old)} it already fails with {', '.join(variants)}.")
    if name in ("breaks", "stays"):
        for advice in advice_for(move.entry):
            if row.workaround_verdicts(advice.name).get(new) is Verdict.PASS:
                python = f" with Python {found}" if (found := python_of(row, new)) else ""
                seen = f"works on {row.span([new])}{python}"
                out.paragraph(f"Workaround: {advice.text} ({seen})", indent="    ")
                break
    elif name == "heals":
        if variants := still_failing(move.entry, row, new):
            out.say(f"    It still fails with {', '.join(variants)}.")
    else:
        for tf in (old, new):
            verdict = row.verdicts.get(tf)
            detail = row.cells[tf].detail if verdict in (Verdict.OTHER, Verdict.SKIP) else ""
            if verdict is Verdict.PASS:
                detail = row.repro.settings.refusal or ""
            style = STYLES[verdict] if verdict else "dim"
            out.say(f"    {tf}: ", (state(row, tf), style), f": {detail}" if detail else "")
