"""Edits inside statements: fewer arguments and elements, smaller values, layers passed by."""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tfrepro.features.reduce.edits import naming, trees
from tfrepro.features.reduce.edits.facts import Facts, Values
from tfrepro.features.reduce.edits.trees import Edit
from tfrepro.features.reduce.edits.writing import code_of
from tfrepro.worker.tracing import setting_path

_LONG_TEXT = 40
_USUAL_NAMES = {"numpy": "np", "tensorflow": "tf"}


def settings(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Write the value that `args.epochs` or `config["rate"]` had in its place."""
    return _settings(tree, facts.values)


def private_settings(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Write a neutral stand-in in the place of `args.folder` or `config["user"]`."""
    return _settings(tree, facts.stand_ins)


def _settings(tree: ast.Module, values: Values) -> Iterator[Edit]:
    for node in trees.walk(tree):
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Load):
            name = ".".join(setting_path(node))
            if code := values.get((node.lineno, name)):
                yield {node: trees.expression(code, node)}


def stand_ins(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Assign the number that was computed, or an array of ones in place of the real data."""
    aliases = [a for s in tree.body if isinstance(s, ast.Import) for a in s.names]
    modules = {alias.name: naming.name_of(alias) for alias in aliases}
    own = set(naming.binds(ast.walk(tree))) - naming.imported(tree)
    used = naming.reads(tree)
    values = {**facts.values, **facts.stand_ins}
    for node in trees.statements(tree, backwards=True):
        if not isinstance(node, ast.Assign) or naming.reads(*node.targets):
            continue
        names = [name for name in naming.binds(trees.in_scope(node.targets)) if used[name]]
        codes = {name: values.get((node.lineno, name), "") for name in names}
        is_plain = not own & set(naming.reads(node)) and _size(node.value) <= 14
        # What reads a variable or a file is short, but the result should not need either.
        if not trees.is_literal(node.value) and all(map(_is_text, codes.values())):
            is_plain = False
        if is_plain or not codes or not all(codes.values()):
            continue
        new: list[ast.stmt] = []
        imports: dict[str, ast.stmt] = {}
        for name, code in codes.items():
            if (module := code.partition(".")[0]) in _USUAL_NAMES:
                code = code.replace(module, modules.get(module, _USUAL_NAMES[module]), 1)
                if module not in modules:
                    imports[module] = ast.Import([ast.alias(module, _USUAL_NAMES[module])])
            new.append(trees.assignment(name, trees.expression(code, node.value), node))
        first = tree.body[0]
        if first is node:
            yield {node: [*imports.values(), *new]}
        elif code_of(new[0]) != code_of(node):
            yield {node: new} | ({first: [*imports.values(), first]} if imports else {})


def bypasses(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Put a part of an expression in its place: `x` for `layer(x)`, `data` for `data.map(f)`."""
    modules = naming.imported(tree)
    for statement in trees.statements(tree, backwards=True):
        whole = statement.value if isinstance(statement, ast.Expr) else None
        for node in (node for part in trees.header(statement) for node in trees.walk(part)):
            for part in _parts(node):
                is_idle = node is whole and not isinstance(part, ast.Call)
                if not (is_idle or naming.root(part) in modules or isinstance(part, ast.Starred)):
                    yield {node: part}


def twins(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Use one variable in the place of a later one that the same call makes, such as an input."""
    bound = naming.binds(ast.walk(tree))
    firsts: dict[str, str] = {}
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call() as value) if bound[name] == 1:
                if (first := firsts.setdefault(trees.called(value), name)) != name:
                    yield {**naming.renaming(ast.walk(tree), {name: first}), node: []}


def arguments(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Drop keyword arguments, last arguments, elements, decorators and unused parameters."""
    for statement in trees.statements(tree, backwards=True):
        if isinstance(statement, trees.Function):
            yield from _parameters(statement)
        for node in (statement, *(n for part in trees.header(statement) for n in trees.walk(part))):
            for pieces in _optional(node):
                yield dict.fromkeys(pieces, ())


def unpacking(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Split `a, b = 1, 2` into two statements, so that each can go by itself."""
    for node in trees.statements(tree):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                pairs = list(zip(targets, values, strict=True))
                moved = [value for target, value in pairs if code_of(target) != code_of(value)]
                if not naming.reads(*moved).keys() & naming.binds(trees.in_scope(targets)).keys():
                    yield {node: [ast.copy_location(ast.Assign([t], v), t) for t, v in pairs]}


def less_work(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Train for one epoch of one step, which makes every later trial quicker."""
    for node in trees.walk(tree):
        match node:
            case ast.keyword(str(name), value) if re.fullmatch(
                r"epochs|\w*steps(_per_epoch)?", name
            ):
                if code_of(value) not in ("1", "None"):
                    yield {value: trees.expression("1", value)}


def literals(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Make numbers small and texts short. Equal numbers change together, as shapes must agree."""
    numbers: dict[int, list[ast.Constant]] = defaultdict(list)
    for node in trees.walk(tree):
        match node:
            case ast.Constant(int(number)) if number > 2:
                numbers[number].append(node)
            case ast.Constant(str(text)) if len(text) > _LONG_TEXT and len(text.split()) > 1:
                yield {node: trees.changing(node, value=text.split()[0])}
    for _, equal in sorted(numbers.items(), reverse=True):
        for small in (1, 2):
            yield {node: trees.changing(node, value=small) for node in equal}


def _optional(node: ast.AST) -> Sequence[tuple[ast.AST, ...]]:
    """List the items that a node might do without, the last first."""
    items: Sequence[ast.AST] = ()
    match node:
        case ast.Dict(keys, values):
            return [(key, value) for key, value in zip(keys, values, strict=True) if key][::-1]
        case ast.Call(_, args, keywords):
            items = [*args[1:][-1:], *keywords]
        case ast.List(elements) | ast.Tuple(elements) | ast.Set(elements) if len(elements) > 1:
            items = elements
        case ast.FunctionDef() | ast.ClassDef():
            items = node.decorator_list
    return [(item,) for item in reversed(items)]


def _parts(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(func, args) if re.search(
            r"(path\.join|Path|fspath)$|^str$", trees.called(node)
        ):
            return args[-1:]
        case ast.Call(func, args):
            before = [func.value] if isinstance(func, ast.Attribute) else []
            listed = [e for a in args[:1] if isinstance(a, ast.List | ast.Tuple) for e in a.elts]
            # A layer that is made and called at once, or a join, can give way to any one input.
            joins = isinstance(func, ast.Call) or re.search(
                r"concat\w*$|stack$", trees.called(node)
            )
            inputs = [*args[:2], *(listed if joins else ())]
            computed = ast.Call | ast.Name | ast.BinOp | ast.Subscript
            return [part for part in (*before, *inputs) if isinstance(part, computed)]
        case ast.BinOp(left, _, right):
            return [left, right]
        case ast.BoolOp(_, values):
            return values
        case ast.IfExp(_, body, orelse):
            return [body, orelse]
        case ast.Subscript(value, ctx=ast.Load()):
            return [value]
        case ast.JoinedStr(values):
            texts = [str(each.value) for each in values if isinstance(each, ast.Constant)]
            is_format = any(isinstance(each, ast.FormattedValue) for each in values)
            return [trees.expression(repr("".join(texts).lstrip("/")), node)] if is_format else []
        case ast.List([only], ast.Load()) | ast.Tuple([only], ast.Load()):
            return [] if trees.is_literal(only) else [only]
        case ast.DictComp():
            return [trees.expression("{}", node)]
        case ast.ListComp(element):
            return [ast.copy_location(ast.List([copy.deepcopy(element)], ast.Load()), node)]
    return []


def _parameters(function: trees.Function) -> Iterator[Edit]:
    used, given = naming.reads(*function.body), function.args
    for rest in (given.vararg, given.kwarg):
        if rest and not used[rest.arg]:
            yield {rest: []}
    # A parameter without a default is still passed by someone.
    for parameter, default in zip(given.args[::-1], given.defaults[::-1], strict=False):
        if not used[parameter.arg]:
            yield {parameter: [], default: []}


def _is_text(code: str) -> bool:
    return code.startswith(("'", '"'))


def _size(node: ast.AST) -> int:
    return sum(isinstance(each, ast.expr) for each in ast.walk(node))
