"""What follows every edit: removing what it left unused, and checking for undefined names."""

import ast
import warnings
from collections.abc import Iterator, Sequence

from pyflakes import checker, messages

from tfrepro.features.reduce.edits import naming, trees
from tfrepro.features.reduce.edits.facts import Facts
from tfrepro.features.reduce.edits.trees import origin
from tfrepro.features.reduce.edits.writing import code_of

_UNDEFINED = (messages.UndefinedName, messages.UndefinedLocal, messages.ImportStarUsage)


def tidy(old: ast.Module, new: ast.Module, facts: Facts) -> ast.Module:
    """Drop the imports, definitions and values that `old` used and `new` does not."""
    before = _read(old)
    while leftovers := list(_leftovers(new, before - _read(new), facts)):
        new = trees.rewrite(new, dict.fromkeys(leftovers, ()))
    return new


def undefined(source: str) -> set[str] | None:
    """Find the names and `self` attributes that are read and never set. Bad syntax gives None."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source)
            compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError:
        return None
    used_attributes, defined_attributes = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self":
            used_attributes.add(node.attr)
            if isinstance(node.ctx, ast.Store):
                defined_attributes.add(node.attr)
        elif isinstance(node, ast.ClassDef):
            defined_attributes.update(naming.binds(trees.in_scope(node.body)))
    found = {f"self.{name}" for name in used_attributes - defined_attributes}
    for message in checker.Checker(tree).messages:
        if isinstance(message, _UNDEFINED):
            found.add(message.message_args[0])
    return found


def _read(tree: ast.Module) -> set[str]:
    """Collect the names that are read. An attribute is listed with a leading dot, as `.size`."""
    attributes = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
    return {*naming.reads(tree), *(f".{a.attr}" for a in attributes if isinstance(a.ctx, ast.Load))}


def _leftovers(tree: ast.Module, lost: set[str], facts: Facts) -> Iterator[ast.AST]:
    for holder in (tree, *trees.statements(tree)):
        unused = lost
        if isinstance(holder, ast.ClassDef):
            # What a class defines is read as an attribute, perhaps by its base class.
            unused = set() if holder.bases else {name[1:] for name in lost if name[0] == "."}
        for block in trees.blocks(holder):
            for node in block:
                if _does_nothing(node) and not (isinstance(node, ast.Pass) and block == [node]):
                    yield node
                elif origin(node) not in facts.failing:
                    yield from _unused_parts(node, unused)


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant(None | int()) | ast.Name() | ast.Tuple() as value):
            return not any(isinstance(each, ast.Call | ast.Await) for each in ast.walk(value))
        case ast.Assign([ast.Name() | ast.Tuple() as target], ast.Name() | ast.Tuple() as value):
            return code_of(target) == code_of(value)
        case ast.If(ast.Name() | ast.Constant(), [ast.Pass()], []):
            return True
    return isinstance(node, ast.Pass)


def _unused_parts(node: ast.stmt, unused: set[str]) -> Sequence[ast.AST]:
    match node:
        case ast.Import(names) | ast.ImportFrom(_, names):
            aliases = [alias for alias in names if naming.name_of(alias) in unused]
            return [node] if aliases == names else aliases
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            # A decorator may have registered it, for a saved model to find.
            is_registered = any("regist" in code_of(each) for each in node.decorator_list)
            return [node] if name in unused and not is_registered else []
        case ast.Assign([ast.Name(name)], value) if name in unused:
            return [] if trees.has_effects(value) else [node]
        case ast.Assign([ast.Attribute(ast.Name("self"), name)], ast.Name() | ast.Constant()):
            return [node] if f".{name}" in unused else []
    return []
