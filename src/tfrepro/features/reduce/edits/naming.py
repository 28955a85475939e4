"""Finding where a syntax tree reads and binds names, and renaming them."""

import ast
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from tfrepro.features.reduce.edits.trees import (
    Comprehension,
    Definition,
    Function,
    Import,
    changing,
    in_scope,
    members,
    statements,
)


def reads(*nodes: ast.AST) -> Counter[str]:
    """Count how often each name is read."""
    found: Counter[str] = Counter()
    for node in (below for top in nodes for below in ast.walk(top)):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            found[node.id] += 1
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            found[node.target.id] += 1
    return found


def binds(nodes: Iterable[ast.AST]) -> Counter[str]:
    """Count how often each name is given a value by these nodes, without their children."""
    found: Counter[str] = Counter()
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name):
                found[name] += 1
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                found[name] += 1
            case ast.ExceptHandler(name=str(name)):
                found[name] += 1
            case ast.alias():
                found[name_of(node)] += 1
    return found


def mentions(node: ast.AST, name: str) -> Iterator[ast.Name]:
    """Yield the uses of a name, except where an inner variable of the same name hides it."""
    inside = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Name) and node.id == name:
        yield node
    elif isinstance(node, Function | ast.Lambda):
        body = list(in_scope(node.body if isinstance(node.body, list) else [node.body]))
        is_outer = any(isinstance(n, ast.Global | ast.Nonlocal) and name in n.names for n in body)
        if binds([*ast.walk(node.args), *body])[name] and not is_outer:
            inside = [node.args, *getattr(node, "decorator_list", ())]
    elif isinstance(node, Comprehension):
        targets = (n for each in node.generators for n in ast.walk(each.target))
        if binds(targets)[name]:
            inside = [node.generators[0].iter]
    for child in inside:
        yield from mentions(child, name)


def name_of(alias: ast.alias) -> str:
    """Give the name that an import binds."""
    return alias.asname or alias.name.partition(".")[0]


def imported(tree: ast.Module) -> set[str]:
    """Collect the names that a script's imports bind."""
    names: set[str] = set()
    for statement in statements(tree):
        if isinstance(statement, Import):
            names.update(map(name_of, statement.names))
    return names


def root(node: ast.AST) -> str:
    """Return the `a` of `a.b.c`, or "" if the chain does not start with a name."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def renaming(nodes: Iterable[ast.AST], names: Mapping[str, str]) -> dict[ast.AST, ast.AST]:
    """Make the edit that renames variables and definitions in these nodes, but not in children."""
    edit: dict[ast.AST, ast.AST] = {}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in names:
            edit[node] = changing(node, id=names[node.id])
        elif isinstance(node, Definition | ast.ExceptHandler) and node.name in names:
            edit[node] = changing(node, name=names[str(node.name)])
        elif isinstance(node, ast.alias) and name_of(node) in names:
            edit[node] = changing(node, asname=names[name_of(node)])
        elif isinstance(node, ast.Global):
            edit[node] = changing(node, names=[names.get(name, name) for name in node.names])
    return edit


def all_names(tree: ast.Module) -> set[str]:
    """Collect every name that a script reads or binds, apart from those of methods."""
    return {*reads(tree), *binds(set(ast.walk(tree)) - members(tree))}


def free_name(name: str, taken: Collection[str]) -> str:
    """Keep a name if it is free, or else number it."""
    return unused_name(name, taken) if name in taken else name


def unused_name(name: str, taken: Iterable[str]) -> str:
    """Number a name until it is free."""
    used = set(taken)
    number = 2
    while f"{name}_{number}" in used:
        number += 1
    return f"{name}_{number}"
