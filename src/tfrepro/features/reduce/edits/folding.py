"""Edits that work out what is known without running the script, and keep its meaning."""

import ast
import operator
from collections.abc import Callable, Iterator
from typing import Any

from tfrepro.features.reduce.edits import naming, trees
from tfrepro.features.reduce.edits.facts import Facts
from tfrepro.features.reduce.edits.trees import Edit
from tfrepro.features.reduce.edits.writing import code_of

_EXACT: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}


def known_values(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Write `300` for `1500 // 5`, and the like."""
    for node in trees.walk(tree):
        if (value := _value_of(node)) is not None:
            yield {node: value}


def known_lengths(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Replace `len(names)` with a number, if that is the only use of a constant list."""
    used, bound = naming.reads(tree), naming.binds(ast.walk(tree))
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], ast.List(items)) if bound[name] == 1:
                calls = [n for n in ast.walk(tree) if _is_length_of(n, name)]
                if len(calls) == used[name] > 0 and all(map(trees.is_literal, items)):
                    yield {call: trees.expression(str(len(items)), call) for call in calls}


def _is_length_of(node: ast.AST, name: str) -> bool:
    return trees.called(node) == "len" and code_of(node) == f"len({name})"


def _value_of(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.BinOp(ast.Constant(int(left)), op, ast.Constant(int(right))) if right:
            work_out = _EXACT.get(type(op))
            return trees.expression(str(work_out(left, right)), node) if work_out else None
        case ast.IfExp(ast.Constant(test), body, orelse):
            return body if test else orelse
        case ast.JoinedStr(parts) if len(parts) > 1:
            texts = [_text_of(part) for part in parts]
            return trees.expression(repr("".join(texts)), node) if all(texts) else None
    return None


def _text_of(part: ast.expr) -> str:
    match part:
        case ast.Constant(str(text)):
            return text
        case ast.FormattedValue(ast.Constant(value), -1, None):
            return str(value)
    return ""
