"""Reading syntax trees, and making changed copies of them. No tree is ever changed in place.

An *edit* maps nodes to their replacements: `{node: []}` deletes a statement, and `{call: argument}`
puts a call's argument in its place. `rewrite` applies an edit. Every node keeps the position that
it had in the traced script, its *origin*, so that what the trace showed still applies after many
edits.
"""

import ast
import copy
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from tfrepro.features.reduce.edits.writing import code_of

Node = TypeVar("Node", bound=ast.AST)
Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

# What to put in each node's place. A list may be empty, and may only replace an item of a list.
Edit = Mapping[ast.AST, ast.AST | Sequence[ast.AST]]
# A node's kind, and where it stood in the traced script. Copies keep it.
Origin = tuple[type, int, int, int, int]

_PURE = ("len", "int", "float", "str", "range", "min", "max", "sum", "abs", "round", "dict", "zip")
_EFFECTS = re.compile(
    r"^(fit|train|test_on|evaluate|predict|load|restore|save|export|write|convert$|invoke|build"
    r"|compile|adapt|assign|apply|minimize|update|set_|add_|append|pop|run|search|get_concrete|next)"
)


def origin(node: ast.AST) -> Origin:
    """Identify a node by its type and original position, which copies of it share."""
    fields = ("lineno", "col_offset", "end_lineno", "end_col_offset")
    line, column, end_line, end_column = (getattr(node, field, None) or 0 for field in fields)
    return (type(node), line, column, end_line, end_column)


def rewrite(node: Node, edit: Edit) -> Node:
    """Apply an edit to what lies below a node. The parts that it leaves alone are shared."""
    changed: dict[str, Any] = {}
    for field, old in ast.iter_fields(node):
        if isinstance(old, ast.AST):
            new: Any = next(_replacements(old, edit), None)
        elif isinstance(old, list):
            new = []
            for item in old:
                new += _replacements(item, edit)
            if field == "body" and not new and not isinstance(node, ast.Module):
                new = [ast.Pass()]
        else:
            continue
        if new != old:
            changed[field] = new
    return changing(node, **changed) if changed else node


def _replacements(node: Any, edit: Edit) -> Iterator[Any]:
    """Yield what takes a node's place. The edit applies inside the replacements too."""
    new = edit.get(node, node)
    for each in new if isinstance(new, Sequence) and not isinstance(new, str) else [new]:
        if each is not node and each in edit:
            yield from _replacements(each, edit)
        else:
            yield rewrite(each, edit) if isinstance(each, ast.AST) else each


def changing(node: Node, **fields: object) -> Node:
    """Copy a node, with other values for some of its fields."""
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def expression(code: str, like: ast.AST) -> ast.expr:
    """Parse an expression that is to stand where `like` does."""
    parsed = ast.parse(code, mode="eval").body
    for node in ast.walk(parsed):
        ast.copy_location(node, like)
    return parsed


def assignment(name: str, value: ast.expr, like: ast.AST) -> ast.Assign:
    """Make the statement `name = value`, to stand where `like` does."""
    target = ast.copy_location(ast.Name(name, ast.Store()), like)
    return ast.copy_location(ast.Assign([target], value), like)


def walk(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a node and all below it, in the order of the source."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(list(ast.iter_child_nodes(node)))


def in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield nodes and those below them, without entering a function, class or comprehension."""
    for node in nodes:
        yield node
        if not isinstance(node, Definition | ast.Lambda | Comprehension):
            yield from in_scope(ast.iter_child_nodes(node))


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """Yield the lists of statements that lie directly in a statement or a module."""
    for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(part, field, None)
            if isinstance(block, list) and block:
                yield block


def statements(node: ast.AST, *, backwards: bool = False) -> Iterator[ast.stmt]:
    """Yield the statements below a node, each before those inside it."""
    direct = [statement for block in blocks(node) for statement in block]
    for statement in reversed(direct) if backwards else direct:
        yield statement
        yield from statements(statement, backwards=backwards)


def members(tree: ast.Module) -> set[ast.stmt]:
    """Collect the statements that lie directly in a class."""
    found: set[ast.stmt] = set()
    for node in statements(tree):
        if isinstance(node, ast.ClassDef):
            found.update(node.body)
    return found


def header(statement: ast.stmt) -> Iterator[ast.AST]:
    """Yield the parts of a statement that are not in its blocks."""
    for child in ast.iter_child_nodes(statement):
        if not isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case):
            yield child


def walk_header(statement: ast.stmt) -> Iterator[ast.AST]:
    """Yield every node of a statement that is not in its blocks, in the order of the source."""
    for part in header(statement):
        yield from walk(part)


def called(node: ast.AST) -> str:
    """Return the dotted name that a call or a call statement calls, and "" for other nodes."""
    call = node.value if isinstance(node, ast.Expr) else node
    return code_of(call.func) if isinstance(call, ast.Call) else ""


def is_literal(node: ast.AST) -> bool:
    """Say whether an expression is a constant, or a tuple of them."""
    if isinstance(node, ast.UnaryOp):
        return is_literal(node.operand)
    if isinstance(node, ast.Tuple):
        return all(map(is_literal, node.elts))
    return isinstance(node, ast.Constant)


def has_effects(node: ast.AST) -> bool:
    """Guess, from the names that it calls, whether code does more than work out a value."""
    for each in ast.walk(node):
        if isinstance(each, ast.Await | ast.NamedExpr | ast.Yield):
            return True
        if isinstance(each, ast.Call):
            name = getattr(each.func, "attr", "") or getattr(each.func, "id", "")
            if _EFFECTS.search(name):
                return True
            # Any plain function may have effects, but for pure built-ins and constructors.
            if isinstance(each.func, ast.Name) and name not in _PURE and not name[0].isupper():
                return True
    return False


def is_main_guard(node: ast.AST) -> bool:
    """Say whether a statement is `if __name__ == "__main__"`."""
    return isinstance(node, ast.If) and code_of(node.test) == "__name__ == '__main__'"
