"""The part of `tfrepro compare` that lists changes of behaviour."""

from itertools import groupby

from tfrepro import versions
from tfrepro.console import Terminal
from tfrepro.features.compare.result import CompareResult
from tfrepro.record.surveys.behaviour.upgrades import KINDS

_MOST_VALUES = 12
_MOST_OTHERS = 3


def show(out: Terminal, result: CompareResult, *, everything: bool) -> None:
    """Print the first few changes of each kind, the silent kinds first."""
    left_out = 0
    for kind, of_a_kind in groupby(result.behaviour, key=lambda change: change.kind):
        changes = list(of_a_kind)
        most = _MOST_VALUES if kind == "values" else _MOST_OTHERS
        shown = changes if everything else changes[:most]
        left_out += len(changes) - len(shown)
        out.heading(f"{KINDS[kind]} ({len(changes)})")
        for change in shown:
            out.paragraph(f"{change.summary} (from {change.arrives_with})", indent="  ")
    if result.behaviour:
        old, new = versions.minor(result.old), versions.minor(result.new)
        advice = f"`tfrepro scan . --from {old} --tf {new}` finds the silent ones in your code"
        rest = f"; --behaviour lists the other {left_out}" if left_out else ""
        out.say(f"\n{advice}{rest}.")
