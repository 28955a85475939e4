"""Edits that drop whole statements, or take them out of their blocks."""

import ast
import copy
import re
from collections.abc import Iterator

from tfrepro.features.reduce.edits import checks, naming, trees
from tfrepro.features.reduce.edits.facts import Facts
from tfrepro.features.reduce.edits.trees import Edit, origin
from tfrepro.features.reduce.edits.writing import code_of


def dead_code(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Drop the definitions that nothing uses, and the ends of blocks that never ran."""
    used = naming.reads(tree)
    methods = trees.members(tree)
    # Methods keep the lines that never ran: a library calls them, and on the good release it needs
    # what they return.
    in_methods = {s for method in methods for s in trees.statements(method)}
    for node in (tree, *trees.statements(tree)):
        if isinstance(node, trees.Definition) and node not in methods:
            is_needed = used[node.name] or node.decorator_list or _was_entered(node, facts)
            if not is_needed:
                yield {node: []}
        for block in trees.blocks(node):
            # Code that AutoGraph converts runs without being traced. So a block is cut only if the
            # trace saw at least one of its lines.
            ran = [index for index, statement in enumerate(block) if facts.has_run(statement)]
            rest = block[ran[-1] + 1 :] if ran else []
            if rest and rest[0] not in in_methods:
                yield dict.fromkeys(rest, ())


def untaken_branches(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Put the one branch that an `if` took in its place."""
    for node in trees.statements(tree):
        if isinstance(node, ast.If) and facts.has_run(node) and origin(node) not in facts.check:
            taken = [block for block in trees.blocks(node) if any(map(facts.has_run, block))]
            # Without an `else`, the trace cannot show whether a body that ran was sometimes
            # skipped.
            is_certain = not taken or (len(taken) == 1 and bool(node.orelse))
            if is_certain and origin(node.body[0])[1] != node.lineno:
                yield {node: taken[0] if taken else []}


def docstrings_and_annotations(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Drop docstrings and annotations."""
    for node in trees.statements(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            yield {node: []}
        elif isinstance(node, trees.Function) and not node.decorator_list:
            parameters = [each for each in ast.walk(node.args) if isinstance(each, ast.arg)]
            for note in filter(None, (node.returns, *(each.annotation for each in parameters))):
                yield {note: []}
    for top in trees.in_scope(tree.body):
        if isinstance(top, ast.AnnAssign) and top.value:
            yield {top: ast.copy_location(ast.Assign([top.target], top.value), top)}


def reports(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Drop printing, logging and plotting."""
    for node in trees.statements(tree, backwards=True):
        if checks.is_report(node) and origin(node) not in (*facts.failing, *facts.check):
            yield {node: []}


def unused_imports(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Drop the imports that nothing uses."""
    used = naming.reads(tree)
    for node in trees.statements(tree):
        if isinstance(node, trees.Import) and origin(node) not in facts.failing:
            kept = [a for a in node.names if used[naming.name_of(a)] or a.name == "*"]
            if kept != node.names:
                yield {node: [trees.changing(node, names=kept)] if kept else []}


def unused_objects(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Drop a value that nothing reads, or that is only set up, as a parser of flags may be."""
    used, bound = naming.reads(tree), naming.binds(ast.walk(tree))
    for node in reversed(tree.body):
        match node:
            case ast.Assign([ast.Name(name)], value) if not trees.has_effects(value):
                setup = [s for s in tree.body if bound[name] == 1 and _sets_up(s, name)]
                is_failing = any(origin(s) in facts.failing for s in (node, *setup))
                if used[name] == naming.reads(*setup)[name] and not is_failing:
                    yield dict.fromkeys((node, *setup), ())


def _sets_up(node: ast.stmt, name: str) -> bool:
    return isinstance(node, ast.Expr) and bool(
        re.fullmatch(rf"{name}\.(add_\w+|set_\w+|parse_\w*args)", trees.called(node))
    )


def any_statement(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Drop each statement, last first, so that a name's uses go before its definition."""
    for node in trees.statements(tree, backwards=True):
        is_failing = any(origin(s) in facts.failing[-1:] for s in (node, *trees.statements(node)))
        if not (isinstance(node, ast.Pass) or is_failing or origin(node) in facts.failing):
            yield {node: []}


def main_guard(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Take the code out of `if __name__ == "__main__"`, and `main()` out of `sys.exit(main())`."""
    for node in trees.in_scope(tree.body):
        if isinstance(node, ast.If) and trees.is_main_guard(node):
            yield {node: node.body}
        elif isinstance(node, ast.Expr | ast.Raise) and origin(node) not in facts.check:
            match node.value if isinstance(node, ast.Expr) else node.exc:
                case ast.Call(ends, [ast.Call() as main]) if "exit" in code_of(ends).lower():
                    yield {node: ast.copy_location(ast.Expr(main), node)}


def blocks(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Put one of its blocks in the place of an `if`, a loop, a `with` or a `try`."""
    loops = [node for node in trees.statements(tree) if isinstance(node, ast.For)]
    for node in trees.statements(tree):
        match node:
            case ast.If(_, body, orelse):
                for block in filter(None, (body, orelse)):
                    yield {node: block}
            case ast.Try(body, _, orelse, finalbody):
                yield {node: [*body, *orelse, *finalbody]}
            case ast.While(_, body):
                yield {node: body}
            case ast.With(items, body):
                yield {node: body}
                if folders := list(_own_folders(items)):
                    yield {node: [*folders, *body]}
            case ast.For(_, iterable, body):
                yield {node: body}
                # Loops over the same thing may have to agree, if one reads what another made.
                same_loops = [each for each in loops if ast.dump(each.iter) == ast.dump(iterable)]
                groups = [[node], same_loops] if len(same_loops) > 1 else [[node]]
                for group in groups:
                    for first in _first_items(iterable):
                        yield {loop: _one_round(loop, first) for loop in group}


def unused_results(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Turn `history = model.fit()` into `model.fit()` when nothing reads the name."""
    members, used = trees.members(tree), naming.reads(tree)
    for node in trees.statements(tree):
        if isinstance(node, ast.Assign) and not naming.reads(*node.targets):
            names = naming.binds(trees.in_scope(node.targets))
            # What a class assigns is read as an attribute.
            if node not in members and not any(used[name] for name in names):
                yield {node: ast.copy_location(ast.Expr(node.value), node)}


def _was_entered(node: trees.Definition, facts: Facts) -> bool:
    functions = [s for s in (node, *trees.statements(node)) if isinstance(s, trees.Function)]
    return any(facts.has_run(s) for function in functions for s in function.body)


def _own_folders(items: list[ast.withitem]) -> Iterator[ast.stmt]:
    """Assign `.` in the place of each temporary folder, as a trial's own is temporary already."""
    for item in items:
        made, name = item.context_expr, item.optional_vars
        if name and "TemporaryDirectory" in trees.called(made):
            yield trees.assignment(code_of(name), trees.expression("'.'", made), made)


def _one_round(loop: ast.For, item: ast.expr) -> list[ast.stmt]:
    return [ast.copy_location(ast.Assign([loop.target], copy.deepcopy(item)), loop), *loop.body]


def _first_items(iterable: ast.expr) -> list[ast.expr]:
    if isinstance(iterable, ast.List | ast.Tuple):
        return iterable.elts
    return [trees.expression("0", iterable)] if trees.called(iterable) == "range" else []
