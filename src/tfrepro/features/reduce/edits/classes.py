"""Edits that take a class apart, so that its code can be inlined like any other."""

import ast
from collections.abc import Iterator

from tfrepro.features.reduce.edits import inlining, naming, trees
from tfrepro.features.reduce.edits.facts import Facts
from tfrepro.features.reduce.edits.trees import Edit
from tfrepro.features.reduce.edits.writing import code_of


def methods(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Make a function of a method that does not use `self`."""
    taken = naming.all_names(tree)
    defined: list[str] = []
    for owner in _classes(tree):
        defined += [method.name for method in _methods(owner)]
    for owner in _classes(tree):
        for method in _methods(owner):
            uses = _attributes(tree, method.name)
            is_plain = all(isinstance(use.value, ast.Name) for use in uses)
            if uses and is_plain and defined.count(method.name) == 1:
                name = naming.free_name(method.name, taken)
                if function := _as_function(method, name):
                    calls: Edit = {use: trees.expression(name, use) for use in uses}
                    rest = trees.changing(owner, body=_without(owner.body, method))
                    yield {owner: [function, rest], **calls}


def layers(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Make a function of a layer that has only `call`, and is used only as `Layer()(x)`."""
    used, taken = naming.reads(tree), naming.all_names(tree)
    for owner in _classes(tree):
        match owner.body:
            case [ast.FunctionDef("call" | "__call__") as method]:
                calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
                made = [call.func for call in calls if trees.called(call.func) == owner.name]
                name = naming.free_name("call", taken)
                if len(made) == used[owner.name] and (function := _as_function(method, name)):
                    yield {owner: function, **{new: trees.expression(name, new) for new in made}}


def attributes(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """For a class with one instance, inline `__init__` and turn `self.size` into a variable."""
    used = naming.reads(tree)
    for owner in _classes(tree):
        init = next((m for m in _methods(owner) if m.name == "__init__"), None)
        if not init or used[owner.name] != 1:
            continue
        for statement in (s for s in trees.in_scope(tree.body) if isinstance(s, ast.stmt)):
            for node in trees.in_scope(trees.header(statement)):
                if isinstance(node, ast.Call) and trees.called(node) == owner.name:
                    yield from _inlined_init(tree, init, node, statement)


def _inlined_init(
    tree: ast.Module, init: ast.FunctionDef, call: ast.Call, statement: ast.stmt
) -> Iterator[Edit]:
    stores = (n for n in ast.walk(init) if isinstance(n, ast.Attribute))
    own = {n.attr for n in stores if isinstance(n.ctx, ast.Store) and naming.root(n) == "self"}
    # `self.size = size` may become `size = size`, which then goes.
    taken = naming.all_names(trees.rewrite(tree, {init: []}))
    uses = {}
    for attribute in sorted(own):
        for use in _attributes(tree, attribute):
            uses[use] = naming.free_name(attribute, taken)
    inside = set(ast.walk(init))
    if any(isinstance(use.ctx, ast.Store) and use not in inside for use in uses):
        return
    variables: Edit = {u: ast.copy_location(ast.Name(name, u.ctx), u) for u, name in uses.items()}
    declared = ast.copy_location(ast.Global(sorted(set(uses.values()))), init)
    body = [declared, *(s for s in init.body if not trees.called(s).startswith("super("))]
    plain = trees.changing(init, body=body, args=trees.changing(init.args, kwarg=None))
    parameters = {each.arg for each in ast.walk(plain.args) if isinstance(each, ast.arg)}
    # Other keywords, such as a layer's name, are for the base class.
    own_keywords = [keyword for keyword in call.keywords if keyword.arg in parameters]
    function = _as_function(trees.rewrite(plain, variables), init.name)
    given = trees.changing(call, keywords=own_keywords)
    taken |= set(uses.values())
    if function and (lines := inlining.inlined(function, given, ast.Expr(given), tree, taken)):
        made = trees.changing(call, args=[], keywords=_without(call.keywords, *own_keywords))
        yield {init: [], statement: [*lines, trees.rewrite(statement, {call: made})], **variables}


def _as_function(method: ast.FunctionDef, name: str) -> ast.FunctionDef | None:
    decorators = [code_of(each) for each in method.decorator_list]
    if decorators == ["staticmethod"]:
        return trees.changing(method, name=name, decorator_list=[])
    used = naming.reads(*method.body)
    if decorators or not method.args.args or used[method.args.args[0].arg] or used["super"]:
        return None
    return trees.changing(
        method, name=name, args=trees.changing(method.args, args=method.args.args[1:])
    )


def _classes(tree: ast.Module) -> list[ast.ClassDef]:
    return [node for node in tree.body if isinstance(node, ast.ClassDef)]


def _methods(owner: ast.ClassDef) -> list[ast.FunctionDef]:
    return [node for node in owner.body if isinstance(node, ast.FunctionDef)]


def _attributes(tree: ast.Module, name: str) -> list[ast.Attribute]:
    """Find each `x.name` where `x` is not a library."""
    libraries = naming.imported(tree)
    nodes = (node for node in trees.walk(tree) if isinstance(node, ast.Attribute))
    return [node for node in nodes if node.attr == name and naming.root(node) not in libraries]


def _without(items: list[trees.Node], *dropped: ast.AST) -> list[trees.Node]:
    return [item for item in items if item not in dropped]
