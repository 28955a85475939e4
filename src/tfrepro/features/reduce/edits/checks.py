"""Scripts that find their failure themselves, and the code that such a check depends on.

Nearly any cut makes a check fail, so there a failure alone does not show that a cut was right.
"""

import ast
import re
from collections.abc import Iterator, Sequence

from tfrepro.features.reduce.edits import naming, trees
from tfrepro.features.reduce.edits.facts import Facts
from tfrepro.features.reduce.edits.trees import origin
from tfrepro.features.reduce.edits.writing import code_of
from tfrepro.verdicts.sameness import Failure

_ASSERTS = re.compile(r"(^|\.)_?(assert\w*|Assert|check_numerics|fail)$")
_EXITS = re.compile(r"(^|\.)(_?exit|quit|abort)$")
_REPORTS = re.compile(
    r"p?print|display|(pprint|tf)\.p?print|sys\.std(out|err)\.write|warnings\.warn|.*\.summary"
    r"|(.*\.)?_?(?i:log|logger|logging)\.(debug|info|warning|warn|error|exception|critical)"
    r"|(plt|sns)\..*"
)
_COMPARES = re.compile(r" (-|[=!<>]=|[<>]) |(close|equal)\(")
_Decides = ast.If | ast.For | ast.While | ast.Try | ast.Match
_Jump = ast.Return | ast.Break | ast.Continue | ast.Raise


def is_report(node: ast.stmt) -> bool:
    """Say whether a statement is there only to show something."""
    return isinstance(node, ast.Expr) and bool(_REPORTS.fullmatch(trees.called(node)))


def find(
    tree: ast.Module, failure: Failure, failing: Sequence[ast.stmt], facts: Facts
) -> list[ast.stmt]:
    """Find the script's own check, followed by the statements that decide whether it is reached."""
    if failure.kind == "log":
        ran = (s for s in trees.statements(tree) if facts.has_run(s))
        checks = [s for s in ran if _may_say(s) and _says(s, failure.matched)]
    elif failure.kind == "exit":
        checks = [s for s in trees.statements(tree) if facts.has_run(s) and _is_exit(s)]
    else:
        checks = [s for s in failing[-1:] if _is_check(s, failure)]
    if not checks:
        return []
    # An exit status or a flag may be decided anywhere, but then it shares a name with the check.
    return [*checks, *(guard for s in (*checks, *failing) for guard in _guards(tree, s))]


def with_measures(tree: ast.Module, facts: Facts) -> list[ast.stmt]:
    """List the check, and what measures a difference for it, such as `gap = abs(a - b).max()`."""
    own = [s for s in trees.statements(tree) if origin(s) in facts.check]
    checked = naming.reads(*(part for s in own for part in trees.header(s))).keys()
    assignments = (s for s in trees.statements(tree) if isinstance(s, ast.Assign))
    feeding = (s for s in assignments if checked & naming.binds(s.targets).keys())
    return [*own, *(s for s in feeding if _COMPARES.search(code_of(s.value)))]


def computation(tree: ast.Module, facts: Facts) -> set[ast.stmt]:
    """Find the statements that may bear on the check: all that are linked to it by a name."""
    outside = naming.imported(tree)
    variables = set(naming.binds(ast.walk(tree))) - outside
    top = [s for s in tree.body if not isinstance(s, trees.Import)]
    inner = {s: [s, *trees.statements(s)] for s in top}
    kept = {s for s in top if any(origin(each) in facts.check for each in inner[s])}
    names = {s: _names(inner[s], variables, facts) for s in top}
    # Such as setting a seed or a policy, which reach the check by no name.
    kept |= {s for s in top if not names[s] and isinstance(s, ast.Expr | ast.Assign)}
    while more := {s for s in top if s not in kept and any(names[s] & names[k] for k in kept)}:
        kept |= more
    return {each for s in kept for each in inner[s] if not _is_idle(each, facts)}


def _names(statements: Sequence[ast.stmt], variables: set[str], facts: Facts) -> set[str]:
    names = set()
    for statement in (s for s in statements if not _is_idle(s, facts)):
        nodes = [statement, *(node for part in trees.header(statement) for node in ast.walk(part))]
        names |= {node.id for node in nodes if isinstance(node, ast.Name)} & variables
        names |= set(naming.binds(nodes)) & variables
        # A file links what writes it to what reads it.
        texts = (node.value for node in nodes if isinstance(node, ast.Constant))
        names |= {text for text in texts if isinstance(text, str) and re.search(r"\w[./]\w", text)}
    return names


def _is_idle(node: ast.stmt, facts: Facts) -> bool:
    """Say whether a statement shows something, and computes nothing that could matter later."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return True
    if origin(node) in facts.check or not is_report(node):
        return False
    shown = (part for call in trees.header(node) for part in ast.iter_child_nodes(call))
    return not any(map(trees.has_effects, shown))


def _is_check(node: ast.stmt, failure: Failure) -> bool:
    if isinstance(node, ast.Raise):
        # One that passes a library's error on is known by that error.
        return failure.errors[-1].place is None
    if isinstance(node, ast.Assert):
        return failure.errors[0].name == "AssertionError"
    is_of_a_result = failure.errors[0].name in ("AssertionError", "InvalidArgumentError", "Failed")
    return is_of_a_result and bool(_ASSERTS.search(trees.called(node)))


def _is_exit(node: ast.stmt) -> bool:
    return isinstance(node, ast.Raise) or bool(_EXITS.search(trees.called(node)))


def _may_say(node: ast.stmt) -> bool:
    is_assertion = isinstance(node, ast.Assert) or bool(_ASSERTS.search(trees.called(node)))
    return is_assertion or is_report(node) or _is_exit(node)


def _says(node: ast.stmt, line: str) -> bool:
    """Say whether a line of output may be in the statement's own words."""
    texts = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
    pieces = (p.strip() for t in texts if isinstance(t, str) for p in re.split(r"%\S+|{.*?}|\n", t))
    longest = max(pieces, key=len, default="")
    is_numpy_s = "assert_" in trees.called(node) and bool(
        re.search(r"(?i)not .*equal|mismatch", line)
    )
    return is_numpy_s or (len(longest) >= 3 and longest in line)


def _guards(node: ast.AST, target: ast.stmt) -> Iterator[ast.stmt]:
    """Yield the blocks around `target`, and the earlier ones that could have jumped past it."""
    for block in trees.blocks(node):
        for index, statement in enumerate(block):
            if statement is target or target in trees.statements(statement):
                if isinstance(node, _Decides) and not trees.is_main_guard(node):
                    yield node
                yield from filter(_may_jump, block[:index])
                yield from _guards(statement, target)


def _may_jump(node: ast.stmt) -> bool:
    below = [each for each in trees.in_scope([node]) if isinstance(each, ast.stmt)]
    return any(isinstance(each, _Jump) or _is_exit(each) for each in below)
