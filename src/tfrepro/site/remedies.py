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
        fix = mending[0].fix
        return Remedy(fix.advice, f"Proved on {fix.proved_on}.", mending[0].edit)
    if not failure.advice or not failure.advice[0].works_on:
        return None
    best = failure.advice[0]
    advice, evidence = repro.workarounds[best.name] or best.name, f"It {best.status}."
    if best.name == PIN_WORKAROUND:
        command = f"python -m pip install {shlex.join(repro.settings.pin)}"
        return Remedy(advice, evidence, command=command)
    edit = _edit_within(repro, best.name)
    return Remedy(advice, f"{evidence} These lines are from the script below.", edit)


def _edit_within(repro: Repro, workaround: str) -> list[Change]:
    """Compare the function that fails with the workaround's.

    Where each uses one class or function that the other does not, as in `export(Slotted())` and
    `export(Plain())`, the difference lies in those two, and so they are compared instead.
    """
    defined = {}
    for node in repro.tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            defined[node.name] = node
    if repro.entry not in defined or workaround not in defined:
        return []
    failing, working = defined[repro.entry], defined[workaround]
    edit = changes_between(_body_of(repro, failing), _body_of(repro, working))
    only_failing = (_names_in(failing) - _names_in(working)) & defined.keys()
    only_working = (_names_in(working) - _names_in(failing)) & defined.keys()
    if len(only_failing) == len(only_working) == 1:
        old, new = defined[only_failing.pop()], defined[only_working.pop()]
        return changes_between(_body_of(repro, old), _body_of(repro, new)) or edit
    return edit


def _names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _body_of(repro: Repro, node: ast.FunctionDef | ast.ClassDef) -> str:
    """Give the code of one of a script's functions or classes, without its docstring."""
    first = node.body[0]
    # A decorator stands above the line on which Python says that its function starts.
    start = min(each.lineno for each in (first, *getattr(first, "decorator_list", ()))) - 1
    if ast.get_docstring(node) and first.end_lineno:
        start = first.end_lineno
    return textwrap.dedent("\n".join(repro.source.splitlines()[start : node.end_lineno]))
