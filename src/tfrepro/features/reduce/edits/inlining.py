"""Edits that move the code of a helper or a variable to where it is used, and keep its meaning."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator

from tfrepro.features.reduce.edits import naming, trees
from tfrepro.features.reduce.edits.facts import Facts
from tfrepro.features.reduce.edits.trees import Edit
from tfrepro.features.reduce.edits.writing import code_of

# A longer statement would be wrapped, and read worse than two.
_WIDTH = 100

_Scope = ast.Module | trees.Function


def helpers(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Replace the only call of a function with its body."""
    used, bound = naming.reads(tree), naming.binds(ast.walk(tree))
    functions = {
        node.name: node
        for node in trees.statements(tree)
        if isinstance(node, ast.FunctionDef) and used[node.name] == bound[node.name] == 1
    }
    for scope in _scopes(tree):
        for statement in (s for s in trees.in_scope(scope.body) if isinstance(s, ast.stmt)):
            for call in _computed_first(statement, tree):
                if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
                    function = functions.get(call.func.id)
                    if function and _can_move(function, scope):
                        lines = inlined(function, call, statement, scope, {*used, *bound})
                        if lines:
                            yield {function: [], statement: lines}


def one_line_functions(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Replace every call of a function that only returns an expression with that expression."""
    used, bound = naming.reads(tree), naming.binds(ast.walk(tree))
    hidden = {name for scope in _scopes(tree)[1:] for name in _locals(scope)}
    for function in tree.body:
        match function:
            case ast.FunctionDef(name, _, [ast.Return(ast.expr() as value)], []):
                calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
                edit = {
                    c: _substituted(function, value, c) for c in calls if trees.called(c) == name
                }
                outer = naming.reads(value).keys() - _locals(function).keys()
                is_whole = len(edit) == used[name] > 0 and bound[name] == 1
                if is_whole and all(edit.values()) and not outer & {name, *hidden}:
                    yield {function: [], **{call: new for call, new in edit.items() if new}}


def _substituted(function: ast.FunctionDef, value: ast.expr, call: ast.Call) -> ast.expr | None:
    """Put a call's arguments into the returned expression; None if that could change the result."""
    value, given = copy.deepcopy(value), _arguments(function, call)
    nodes, used = list(ast.walk(value)), naming.reads(value)
    # Inside these, an argument would be evaluated later, several times or never.
    delays = ast.Lambda | trees.Comprehension | ast.IfExp | ast.BoolOp | ast.NamedExpr
    if given is None or any(isinstance(node, delays) for node in nodes):
        return None
    # One argument may be more than a name or a constant, if the expression reads it exactly once
    # and has no effects.
    computed = [n for n, v in given.items() if not (isinstance(v, ast.Name) or trees.is_literal(v))]
    if len(computed) > 1:
        return None
    if any(used[name] != 1 or trees.has_effects(value) for name in computed):
        return None
    names = (node for node in nodes if isinstance(node, ast.Name) and node.id in given)
    edit: Edit = {n: given[n.id] if n.id in computed else copy.copy(given[n.id]) for n in names}
    return trees.rewrite(ast.Expr(value), edit).value


def original_names(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Rename `model_2`, which an earlier edit numbered, back to `model` once that name is free."""
    names = naming.all_names(tree)
    for name in sorted(names - facts.names):
        first, _, number = name.rpartition("_")
        if number.isdigit() and first in facts.names - names:
            yield naming.renaming(ast.walk(tree), {name: first})


def constants(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Replace each use of `size = 32` or `b = a` with the right-hand side."""
    for scope, node, uses in _variables(tree):
        value = node.value
        is_alias = isinstance(value, ast.Name) and naming.binds(ast.walk(scope))[value.id] <= 1
        if uses and (trees.is_literal(value) or is_alias) and value not in uses:
            yield {node: [], **{use: copy.deepcopy(value) for use in uses}}


def variables(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Move a value to its only use, when nothing can change it on the way and the line is short."""
    for scope, node, uses in _variables(tree):
        around = (block for s in (scope, *trees.statements(scope)) for block in trees.blocks(s))
        block = next(block for block in around if node in block)
        later = block[block.index(node) + 1 :]
        # A value such as `np.ones(3)` is the same anywhere. Any other moves one statement at most.
        reads_only_modules = naming.reads(node.value).keys() <= naming.imported(tree)
        function = trees.called(node.value).rpartition(".")[2]
        can_move_far = reads_only_modules and function in ("", "ones", "zeros")
        for user in later if can_move_far else later[:1]:
            parts = list(_computed_first(user, tree))
            if len(uses) == 1 and uses[0] in parts and not _is_receiver_or_callee(uses[0], parts):
                edit: Edit = {node: [], uses[0]: node.value}
                first_line = code_of(trees.rewrite(user, edit)).partition("\n")[0]
                if len(first_line) <= _WIDTH:
                    yield edit


def _is_receiver_or_callee(name: ast.Name, parts: list[ast.AST]) -> bool:
    """Say whether a name is the `x` of `x.save()` or `x()`. Nobody would write its value there."""
    held = (part.value for part in parts if isinstance(part, ast.Attribute))
    return name in held or name in (part.func for part in parts if isinstance(part, ast.Call))


def _computed_first(statement: ast.stmt, tree: ast.Module) -> Iterator[ast.AST]:
    """Yield the parts of a statement that could just as well be computed before it.

    Those are evaluated exactly once, and before any call that might change a variable. In `y =
    g(f(x), h(x))` they include `f(x)`, but not `h(x)`, because `f` might change `x`.
    """
    modules = naming.imported(tree)

    def visit(node: ast.AST) -> Iterator[ast.AST | None]:
        yield node
        if isinstance(node, ast.BoolOp | ast.IfExp):
            yield from visit(node.test if isinstance(node, ast.IfExp) else node.values[0])
        elif not isinstance(node, ast.Lambda | trees.Comprehension):
            for child in ast.iter_child_nodes(node):
                yield from visit(child)
        if isinstance(node, ast.Call) and not naming.reads(node).keys() <= modules:
            yield None  # Marks a call that might change a variable.

    if not isinstance(statement, ast.While | trees.Definition):
        for part in trees.header(statement):
            for node in visit(part):
                if node is None:
                    return
                yield node


def _scopes(tree: ast.Module) -> list[_Scope]:
    return [tree, *(s for s in trees.statements(tree) if isinstance(s, trees.Function))]


def _locals(scope: _Scope) -> Counter[str]:
    parameters = () if isinstance(scope, ast.Module) else ast.walk(scope.args)
    return naming.binds([*parameters, *trees.in_scope(scope.body)])


def _mentions(scope: _Scope, name: str) -> list[ast.Name]:
    return [node for statement in scope.body for node in naming.mentions(statement, name)]


def _variables(tree: ast.Module) -> Iterator[tuple[_Scope, ast.Assign, list[ast.Name]]]:
    """Yield the assignment of each name that has only one, with the places that read the name."""
    declared = (s for s in trees.statements(tree) if isinstance(s, ast.Global | ast.Nonlocal))
    shared = {name for statement in declared for name in statement.names}
    for scope in _scopes(tree):
        once = {name for name, times in _locals(scope).items() if times == 1} - shared
        for node in trees.in_scope(scope.body):
            match node:
                case ast.Assign([ast.Name(name) as target]) if name in once:
                    yield scope, node, [n for n in _mentions(scope, name) if n is not target]


def _can_move(function: ast.FunctionDef, scope: _Scope) -> bool:
    """Say whether a function's body would mean the same if it stood directly in `scope`."""
    if function is scope or function.decorator_list or function.args.vararg or function.args.kwarg:
        return False
    nodes = list(trees.in_scope(function.body))
    returns = [node for node in nodes if isinstance(node, ast.Return)]
    if returns and returns != function.body[-1:]:
        return False
    if any(isinstance(node, ast.Yield | ast.YieldFrom | ast.Nonlocal) for node in nodes):
        return False
    if isinstance(scope, ast.Module):
        return True
    if any(isinstance(node, ast.Global) for node in nodes):
        return False
    # A local variable of `scope` must not hide a global that the function reads.
    outer_names = naming.reads(*function.body).keys() - _locals(function).keys()
    return function in scope.body or not outer_names & _locals(scope).keys()


def inlined(
    function: ast.FunctionDef, call: ast.Call, statement: ast.stmt, scope: _Scope, taken: set[str]
) -> list[ast.stmt]:
    """Replace a call in a statement with the function's body. Return [] if that cannot be done.

    With `def f(n): m = n + 1; return m`, the statement `y = f(2)` becomes `n = 2; m = n + 1; y =
    m`. A local name that `scope` also uses gets a number, as in `m_2`.
    """
    given = _arguments(function, call)
    if given is None:
        return []
    nodes = list(trees.in_scope(function.body))
    declared = [node for node in nodes if isinstance(node, ast.Global)]
    assigned = naming.binds(nodes).keys() - {name for node in declared for name in node.names}
    # The call's result overwrites these in any case, so the helper may use them until then.
    overwritten = naming.binds(trees.in_scope(getattr(statement, "targets", ()))).keys()
    # In `f(x=x)`, the body can use the caller's `x`, unless it assigns to it.
    passed_on = {name for name, value in given.items() if code_of(value) == name}
    passed_on -= assigned - overwritten
    own = {*assigned, *given} - passed_on - (overwritten - naming.reads(statement).keys())
    rest = trees.rewrite(scope, {function: []})
    clashing = (name for name in sorted(own) if _mentions(rest, name) or _locals(rest)[name])
    names = {name: naming.unused_name(name, taken) for name in clashing}

    mentions = [node for name in names for node in _mentions(function, name)]
    edit: Edit = {**naming.renaming([*mentions, *nodes], names), **dict.fromkeys(declared, ())}
    *body, last = trees.rewrite(function, edit).body
    result = last.value if isinstance(last, ast.Return) else None
    needed = naming.reads(*function.body)
    parameters = [
        trees.assignment(names.get(name, name), value, value)
        for name, value in given.items()
        if name not in passed_on and (needed[name] or trees.has_effects(value))
    ]
    after = trees.rewrite(statement, {call: result or trees.expression("None", call)})
    ending = [after] if isinstance(last, ast.Return) else [last, after]
    return [*parameters, *body, *ending]


def _arguments(function: ast.FunctionDef, call: ast.Call) -> dict[str, ast.expr] | None:
    """Pair each parameter with its value, if the call is plain enough to tell."""
    takes = function.args
    positional = [parameter.arg for parameter in (*takes.posonlyargs, *takes.args)]
    names = [*positional, *(parameter.arg for parameter in takes.kwonlyargs)]
    values = dict(zip(positional[::-1], takes.defaults[::-1], strict=False))
    values |= {p.arg: d for p, d in zip(takes.kwonlyargs, takes.kw_defaults, strict=True) if d}
    values |= dict(zip(positional, call.args, strict=False))
    values |= {keyword.arg or "**": keyword.value for keyword in call.keywords}
    has_star = any(isinstance(argument, ast.Starred) for argument in call.args)
    if has_star or len(call.args) > len(positional) or values.keys() != set(names):
        return None
    return {name: values[name] for name in names}
