"""What a failure's page leads with: the best remedy that was seen to work, and its code."""

import ast
import shlex
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tfrepro.project.catalogue.repro import PIN_WORKAROUND, Repro
from tfrepro.site.edits import Change, changes_between
from tfrepro.site.rules import ShownRule
from tfrepro.site.views import Failure


@dataclass(frozen=True)
class Remedy:
    """What to do, and where that worked. Its code is an edit or a command."""

    advice: str
    evidence: str
    edit: Sequence[Change] = ()
    command: str = ""


def remedy_for(failure: Failure, rules: Iterable[ShownRule]) -> Remedy | None:
    """Prefer a rewrite rule, whose example stands alone, to a workaround within the script."""
    repro = failure.repro
    mending = [rule for rule in rules if repro.id in rule.fix.repros]
    # Each of several rules mends only a part of the failure.
    if len(mending) == 1:
        rule = mending[0]
        return Remedy(rule.fix.advice, f"Proved on {rule.fix.proved_on}. {rule.source}", rule.edit)
    if not failure.advice or not failure.advice[0].works_on:
        return None
    best = failure.advice[0]
    advice, evidence = repro.workarounds[best.name] or best.name, f"It {best.status}."
    if best.name == PIN_WORKAROUND:
        command = f"python -m pip install {shlex.join(repro.settings.pin)}"
        return Remedy(advice, evidence, command=command)
    edit = changes_between(_body_of(repro, repro.entry), _body_of(repro, best.name))
    return Remedy(advice, f"{evidence} These lines are from the script below.", edit)


def _body_of(repro: Repro, function: str | None) -> str:
    """Give the code of one of a script's functions, without its docstring."""
    for node in repro.tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == function:
            first = node.body[0]
            # A decorator stands above the line on which Python says that its function starts.
            start = min(each.lineno for each in (first, *getattr(first, "decorator_list", ()))) - 1
            if ast.get_docstring(node) and first.end_lineno:
                start = first.end_lineno
            return textwrap.dedent("\n".join(repro.source.splitlines()[start : node.end_lineno]))
    return ""
