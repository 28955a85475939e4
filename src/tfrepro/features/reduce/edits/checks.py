"""Scripts that detect their failure themselves, and the code that such a check depends on.

Take a script that ends with `assert np.allclose(before, after)`. Nearly any cut makes that check
fail, even on a release without the bug. So for such a script, "it still fails" does not show that a
cut was right, and the check and its inputs need protecting.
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
_ControlFlow = ast.If | ast.For | ast.While | ast.Try | ast.Match
_Jump = ast.Return | ast.Break | ast.Continue | ast.Raise


def is_report(node: ast.stmt) -> bool:
    """Say whether a statement only prints, logs or plots."""
    return isinstance(node, ast.Expr) and bool(_REPORTS.fullmatch(trees.called(node)))


def find(
    tree: ast.Module, failure: Failure, failing: Sequence[ast.stmt], facts: Facts
) -> list[ast.stmt]:
    """Find the script's own check, followed by the statements that decide whether it is reached."""
    if failure.kind == "log":
        ran = (s for s in trees.statements(tree) if facts.has_run(s))
        checks = [s for s in ran if _may_print(s) and _could_have_printed(s, failure.matched)]
    elif failure.kind == "exit":
        checks = [s for s in trees.statements(tree) if facts.has_run(s) and _is_exit(s)]
    else:
        checks = [s for s in failing[-1:] if _is_check(s, failure)]
    if not checks:
        return []
    # An exit status or a flag may be decided anywhere, but then it shares a name with the check.
    guards: list[ast.stmt] = []
    for statement in (*checks, *failing):
        guards += _guards(tree, statement)
    return [*checks, *guards]


def with_comparisons(tree: ast.Module, facts: Facts) -> list[ast.stmt]:
    """List the check, and the assignments that compare for it, like `gap = abs(a - b).max()`."""
    own = [s for s in trees.statements(tree) if origin(s) in facts.check]
    checked: set[str] = set()
    for statement in own:
        checked.update(naming.reads(*trees.header(statement)))
    assignments = (s for s in trees.statements(tree) if isinstance(s, ast.Assign))
    feeding = (s for s in assignments if checked & naming.binds(s.targets).keys())
    return [*own, *(s for s in feeding if _COMPARES.search(code_of(s.value)))]


def computation(tree: ast.Module, facts: Facts) -> set[ast.stmt]:
    """Find the statements that may affect the check: those linked to it by shared names."""
    variables = set(naming.binds(ast.walk(tree))) - naming.imported(tree)
    top_level = [node for node in tree.body if not isinstance(node, trees.Import)]
    with_inner = {node: [node, *trees.statements(node)] for node in top_level}
    names = {node: _names(with_inner[node], variables, facts) for node in top_level}

    kept = set()
    for node in top_level:
        holds_the_check = any(origin(each) in facts.check for each in with_inner[node])
        # A call such as `tf.random.set_seed(0)` affects the check without sharing a name with it.
        sets_global_state = not names[node] and isinstance(node, ast.Expr | ast.Assign)
        if holds_the_check or sets_global_state:
            kept.add(node)
    waiting = list(kept)
    while waiting:
        linked_names = names[waiting.pop()]
        for node in top_level:
            if node not in kept and names[node] & linked_names:
                kept.add(node)
                waiting.append(node)

    found: set[ast.stmt] = set()
    for node in kept:
        found.update(each for each in with_inner[node] if not _only_reports(each, facts))
    return found


def _names(statements: Sequence[ast.stmt], variables: set[str], facts: Facts) -> set[str]:
    names = set()
    for statement in (s for s in statements if not _only_reports(s, facts)):
        nodes = [statement, *trees.walk_header(statement)]
        names |= {node.id for node in nodes if isinstance(node, ast.Name)} & variables
        names |= set(naming.binds(nodes)) & variables
        # A file's name links the statement that writes the file to the one that reads it.
        texts = (node.value for node in nodes if isinstance(node, ast.Constant))
        names |= {text for text in texts if isinstance(text, str) and re.search(r"\w[./]\w", text)}
    return names


def _only_reports(node: ast.stmt, facts: Facts) -> bool:
    """Say whether a statement shows something, and computes nothing that could matter later."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return True
    if origin(node) in facts.check or not is_report(node):
        return False
    shown = (part for call in trees.header(node) for part in ast.iter_child_nodes(call))
    return not any(map(trees.has_effects, shown))


def _is_check(node: ast.stmt, failure: Failure) -> bool:
    if isinstance(node, ast.Raise):
        # A `raise` that only passes on a library's error is not the script's own check.
        return failure.errors[-1].place is None
    if isinstance(node, ast.Assert):
        return failure.errors[0].name == "AssertionError"
    is_of_a_result = failure.errors[0].name in ("AssertionError", "InvalidArgumentError", "Failed")
    return is_of_a_result and bool(_ASSERTS.search(trees.called(node)))


def _is_exit(node: ast.stmt) -> bool:
    return isinstance(node, ast.Raise) or bool(_EXITS.search(trees.called(node)))


def _may_print(node: ast.stmt) -> bool:
    is_assertion = isinstance(node, ast.Assert) or bool(_ASSERTS.search(trees.called(node)))
    return is_assertion or is_report(node) or _is_exit(node)


def _could_have_printed(node: ast.stmt, line: str) -> bool:
    """Say whether a line of output holds the statement's longest piece of fixed text."""
    if "assert_" in trees.called(node) and re.search(r"(?i)not .*equal|mismatch", line):
        # NumPy's assertions write their own message.
        return True
    pieces: list[str] = []
    for each in ast.walk(node):
        if isinstance(each, ast.Constant) and isinstance(each.value, str):
            pieces += map(str.strip, re.split(r"%\S+|{.*?}|\n", each.value))
    longest = max(pieces, key=len, default="")
    return len(longest) >= 3 and longest in line


def _guards(node: ast.AST, target: ast.stmt) -> Iterator[ast.stmt]:
    """Yield the blocks around `target`, and the earlier ones that could have jumped past it."""
    for block in trees.blocks(node):
        for index, statement in enumerate(block):
            if statement is target or target in trees.statements(statement):
                if isinstance(node, _ControlFlow) and not trees.is_main_guard(node):
                    yield node
                yield from filter(_may_jump, block[:index])
                yield from _guards(statement, target)


def _may_jump(node: ast.stmt) -> bool:
    below = [each for each in trees.in_scope([node]) if isinstance(each, ast.stmt)]
    return any(isinstance(each, _Jump) or _is_exit(each) for each in below)
