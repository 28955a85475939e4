"""The whole report, which `tfrepro compare --all` prints."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from tfrepro import versions
from tfrepro.console import Terminal, count
from tfrepro.features.compare import behaviour_text
from tfrepro.features.compare.effects import Effect
from tfrepro.features.compare.result import ComparedRow, CompareResult
from tfrepro.record import installing
from tfrepro.record.risks import Severity
from tfrepro.record.surveys.packages import changes as packages
from tfrepro.record.text.styles import STYLES

# Each effect's heading, and what it means.
EFFECTS: dict[Effect, tuple[str, str]] = {
    "breaks": ("Breaks", "passes on {old}, fails on {new}"),
    "heals": ("Heals", "fails on {old}, passes on {new}"),
    "stays": ("Still fails", "fails on both"),
    "differs": ("Fails differently", "an error other than the known one is involved"),
    "unavailable": ("No longer available", "runs on {old}, does not apply to {new}"),
    "unmeasured": ("Not measured", "one side has no verdict to compare"),
}
# What follows each effect's number in the first line.
_COUNTED: dict[Effect, str] = {
    "breaks": "new",
    "heals": "fixed",
    "stays": "still failing",
    "differs": "failing with another error",
    "unavailable": "no longer applicable",
    "unmeasured": "not measured",
}
# The verdicts whose names do not explain themselves.
_STATES = {
    "other": "fails with another error",
    "skip": "does not apply",
    "stale": "not run since its script or packages changed",
}
SEVERITIES: dict[Severity, str] = {
    "silent": "Wrong results, with no error",
    "blocked": "Stops, and no workaround was seen to work",
    "work": "Stops until you change something",
    "slowdown": "Runs, but much more slowly",
    "memory": "Runs, but takes much more memory",
    "leak": "Runs, but leaks",
}
# How many risks of one kind and severity are explained, so that no kind crowds out the others.
MOST_OF_A_KIND = 3
_MOST_MODULES = {"removed": 15, "added": 5}
_MOST_NAMES = 6


def show(
    out: Terminal, result: CompareResult, *, all_names: bool = False, all_behaviour: bool = False
) -> None:
    """Print what will hurt most, then each survey, and then the known failures."""
    failures: dict[Effect, Sequence[ComparedRow]] = {}
    if result.is_recorded:
        failures = {effect: getattr(result, effect) for effect in EFFECTS}
    out.say(f"\n{tally(result)}")
    _show_risks(out, result)
    behaviour_text.show(out, result, everything=all_behaviour)
    _show_speed(out, result)
    _show_models(out, result)
    _show_packages(out, result)
    _show_names(out, result, all_names)
    _show_rewrites(out, result)
    for survey, changes in (result.model_extra or {}).items():
        if changes:
            out.heading(f"Changes in the {survey} survey")
            out.table(["", ""], ([f"  {each.subject}", each.summary] for each in changes))
    for effect, rows in failures.items():
        if rows:
            heading, meaning = EFFECTS[effect]
            meaning = meaning.format(old=result.old_label, new=result.new_label)
            out.heading(f"{heading} ({len(rows)}): {meaning}")
        for row in rows:
            _show_failure(out, result, effect, row)
    out.say()


def tally(result: CompareResult) -> str:
    """Count the known failures by what the move does to them, in one sentence."""
    if not result.is_recorded:
        return "The known failures were not run on both, so they were not compared."
    counts = [f"{len(getattr(result, effect))} {_COUNTED[effect]}" for effect in EFFECTS]
    return f"Of the known failures, {', '.join(counts)}."


def _show_speed(out: Terminal, result: CompareResult) -> None:
    if not result.speed:
        return
    out.heading("Large changes in speed and memory, with their 99% intervals")
    for each in result.speed:
        out.say(f"  {each.summary}")
    releases = f"{versions.minor(result.old)},{versions.minor(result.new)}"
    out.say(f"\n`tfrepro run train.py --measure time --tf {releases}` measures your own code.")


def _show_rewrites(out: Terminal, result: CompareResult) -> None:
    if result.rewrites:
        out.heading(f"Edits that `tfrepro upgrade` makes ({len(result.rewrites)})")
    # An edit that no error asks for is the easiest to miss, so those come first.
    for each in sorted(result.rewrites, key=lambda each: each.after != "changes"):
        silent = " (no error)" if each.after == "changes" else ""
        out.say("  ", (each.subject, "bold"), f"{silent}: {each.summary}")


def _show_risks(out: Terminal, result: CompareResult) -> None:
    if not result.hurts:
        return
    out.heading("What will hurt most")
    for severity, equally_bad in groupby(result.hurts, key=lambda risk: risk.severity):
        out.say("  ", (SEVERITIES[severity], "bold red" if severity == "silent" else "bold"))
        for kind, of_a_kind in groupby(equally_bad, key=lambda risk: risk.kind):
            risks = list(of_a_kind)
            for risk in risks[:MOST_OF_A_KIND]:
                out.say("    ", (risk.subject, "bold"), f": {risk.summary}")
            rest = risks[MOST_OF_A_KIND:]
            if rest and kind == "behaviour":
                # A name such as `keras.Model.fit` would not say what changes.
                more = count(len(rest), "more change")
                out.say(f"    Also: {more} of values in everyday code; --behaviour lists all.")
            elif rest:
                out.say(f"    Also: {'; '.join(dict.fromkeys(risk.subject for risk in rest))}")
    obstacles = [obstacle for each in result.models for obstacle in each.obstacles]
    if any(installing.mentions_tf_keras(name) for each in obstacles for name in each.ways_out):
        out.paragraph(installing.tf_keras(result.new))


def _show_models(out: Terminal, result: CompareResult) -> None:
    if not result.models:
        return
    old, new = versions.minor(result.old), versions.minor(result.new)
    out.heading(f"Models saved in {old} and loaded in {new}")
    out.table(["", ""], ([f"  {each.title}", each.summary] for each in result.models))
    out.say(f"\n`tfrepro models --from {old} --tf {new}` gives the errors and the workarounds.")


def _show_packages(out: Terminal, result: CompareResult) -> None:
    if not result.packages:
        return
    out.heading(f"Packages: what works with {versions.minor(result.new)}")
    rows = (
        [f"  {each.package}", packages.EFFECTS[each.effect], each.detail]
        for each in result.packages
    )
    out.table(["", "", ""], rows)


def _show_names(out: Terminal, result: CompareResult, all_names: bool) -> None:
    if result.api is None:
        return
    for change, names in (("removed", result.api.removed), ("added", result.api.added)):
        if not names:
            continue
        own = sum(name.startswith("tensorflow") for name in names)
        out.heading(f"Public names {change}: {own} of tensorflow, {len(names) - own} of keras")
        modules = _by_module(names)
        shown = modules if all_names else modules[: _MOST_MODULES[change]]
        rows = (
            [f"  {module}", ", ".join(held) if all_names else _first_few(held)]
            for module, held in shown
        )
        out.table(["", ""], rows)
        if len(shown) < len(modules):
            out.say(f"  and in {len(modules) - len(shown)} more modules")
    if result.api.removed:
        old, new = versions.minor(result.old), versions.minor(result.new)
        command = f"tfrepro scan . --from {old} --tf {new}"
        out.say(f"\n`{command}` finds those that your code uses; --names lists all.")


def _by_module(names: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Group names by their module. What is inside another of the names is left out."""
    listed = set(names)
    modules = defaultdict(list)
    for name in names:
        module, _, last = name.rpartition(".")
        if module not in listed:
            modules[module].append(last)

    def usual_first(module: str) -> tuple[object, ...]:
        return ("compat" in module, not module.startswith("tensorflow"), module.count("."), module)

    return [(module, modules[module]) for module in sorted(modules, key=usual_first)]


def _first_few(names: list[str]) -> str:
    first = ", ".join(names[:_MOST_NAMES])
    return f"{first} and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else first


def _show_failure(out: Terminal, result: CompareResult, effect: Effect, row: ComparedRow) -> None:
    out.say("  ", (row.name, "bold"), f": {row.title}")
    if effect == "breaks" and row.old_failing_variants:
        variants = ", ".join(row.old_failing_variants)
        out.say(f"    On {versions.minor(result.old)} it already fails with {variants}.")
    if effect in ("breaks", "stays"):
        if row.workaround:
            python = f" with Python {row.python}" if row.python else ""
            where = f"works on {result.new_label}{python}"
            out.paragraph(f"Workaround: {row.workaround} ({where})", indent="    ")
    elif effect == "heals":
        if row.new_failing_variants:
            out.say(f"    It still fails with {', '.join(row.new_failing_variants)}.")
    else:
        sides = ((result.old, row.old, row.old_reason), (result.new, row.new, row.new_reason))
        for tf, state, reason in sides:
            word = _STATES.get(state, state)
            out.say(
                f"    {tf}: ", (word, STYLES.get(state, "dim")), f": {reason}" if reason else ""
            )
