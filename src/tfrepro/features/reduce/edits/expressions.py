"""Edits inside statements: fewer arguments and elements, smaller values, and bypassed layers."""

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
# An expression of up to this many nodes, with none of the script's own names, is simple enough.
_SIMPLE_SIZE = 14
_MAKES_A_PATH = re.compile(r"(path\.join|Path|fspath)$|^str$")
_JOINS_INPUTS = re.compile(r"concat\w*$|stack$")
_USUAL_NAMES = {"numpy": "np", "tensorflow": "tf"}


def settings(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Replace `args.epochs` or `config["rate"]` with the value that it had in the traced run."""
    return _settings(tree, facts.values)


def private_settings(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Replace `args.folder` or `config["user"]`, which may be private, with a stand-in."""
    return _settings(tree, facts.stand_ins)


def _settings(tree: ast.Module, values: Values) -> Iterator[Edit]:
    for node in trees.walk(tree):
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Load):
            name = ".".join(setting_path(node))
            if code := values.get((node.lineno, name)):
                yield {node: trees.expression(code, node)}


def stand_ins(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Assign the value that the trace saw, such as `x = np.ones((8, 4))` for `x = load_data()`."""
    modules = {}
    for node in tree.body:
        if isinstance(node, ast.Import):
            for alias in node.names:
                modules[alias.name] = naming.name_of(alias)
    own = set(naming.binds(ast.walk(tree))) - naming.imported(tree)
    used = naming.reads(tree)
    values = {**facts.values, **facts.stand_ins}
    for node in trees.statements(tree, backwards=True):
        if not isinstance(node, ast.Assign) or naming.reads(*node.targets):
            continue
        names = [name for name in naming.binds(trees.in_scope(node.targets)) if used[name]]
        codes = {name: values.get((node.lineno, name), "") for name in names}
        is_simple = not own & set(naming.reads(node)) and _size(node.value) <= _SIMPLE_SIZE
        # Reading a string from a variable or a file is simple too, but the result should need
        # neither.
        if not trees.is_literal(node.value) and all(map(_is_text, codes.values())):
            is_simple = False
        if is_simple or not codes or not all(codes.values()):
            continue
        new: list[ast.stmt] = []
        imports: dict[str, ast.stmt] = {}
        for name, code in codes.items():
            module = code.partition(".")[0]
            if module in _USUAL_NAMES:
                code = code.replace(module, modules.get(module, _USUAL_NAMES[module]), 1)
                if module not in modules:
                    imports[module] = ast.Import([ast.alias(module, _USUAL_NAMES[module])])
            new.append(trees.assignment(name, trees.expression(code, node.value), node))
        first = tree.body[0]
        if first is node:
            yield {node: [*imports.values(), *new]}
        elif code_of(new[0]) != code_of(node):
            edit: dict[ast.AST, list[ast.stmt]] = {node: new}
            if imports:
                edit[first] = [*imports.values(), first]
            yield edit


def bypasses(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Put a part of an expression in its place: `x` for `layer(x)`, `data` for `data.map(f)`."""
    modules = naming.imported(tree)
    for statement in trees.statements(tree, backwards=True):
        whole = statement.value if isinstance(statement, ast.Expr) else None
        for node in trees.walk_header(statement):
            for part in _possible_replacements(node):
                is_idle = node is whole and not isinstance(part, ast.Call)
                if not (is_idle or naming.root(part) in modules or isinstance(part, ast.Starred)):
                    yield {node: part}


def duplicate_variables(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Given `a = Input(...)` and `b = Input(...)`, drop `b` and use `a` wherever `b` was used."""
    bound = naming.binds(ast.walk(tree))
    firsts: dict[str, str] = {}
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call() as value) if bound[name] == 1:
                first = firsts.setdefault(trees.called(value), name)
                if first != name:
                    yield {**naming.renaming(ast.walk(tree), {name: first}), node: []}


def arguments(tree: ast.Module, facts: Facts) -> Iterator[Edit]:
    """Drop keyword arguments, last arguments, elements, decorators and unused parameters."""
    for statement in trees.statements(tree, backwards=True):
        if isinstance(statement, trees.Function):
            yield from _parameters(statement)
        for node in (statement, *trees.walk_header(statement)):
            for pieces in _droppable_items(node):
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
        if not isinstance(node, ast.keyword):
            continue
        is_a_count = re.fullmatch(r"epochs|\w*steps(_per_epoch)?", node.arg or "")
        if is_a_count and code_of(node.value) not in ("1", "None"):
            yield {node.value: trees.expression("1", node.value)}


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


def _droppable_items(node: ast.AST) -> Sequence[tuple[ast.AST, ...]]:
    """List the items that a node might do without, the last first."""
    items: Sequence[ast.AST] = ()
    match node:
        case ast.Dict(keys, values):
            return [(key, value) for key, value in zip(keys, values, strict=True) if key][::-1]
        case ast.Call(_, args, keywords):
            items = [args[-1], *keywords] if len(args) > 1 else keywords
        case ast.List(elements) | ast.Tuple(elements) | ast.Set(elements) if len(elements) > 1:
            items = elements
        case ast.FunctionDef() | ast.ClassDef():
            items = node.decorator_list
    return [(item,) for item in reversed(items)]


def _possible_replacements(node: ast.AST) -> list[ast.expr]:
    """List the smaller expressions, mostly parts of this one, that might stand in its place."""
    match node:
        case ast.Call(_, args) if _MAKES_A_PATH.search(trees.called(node)):
            return args[-1:]
        case ast.Call(func, args):
            before = [func.value] if isinstance(func, ast.Attribute) else []
            inputs = args[:2]
            # `Add()([a, b])` and `concat([a, b])` can be replaced by any one of their inputs.
            joins = isinstance(func, ast.Call) or _JOINS_INPUTS.search(trees.called(node))
            if joins and args and isinstance(args[0], ast.List | ast.Tuple):
                inputs += args[0].elts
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
    # Only a parameter with a default can go: callers still pass the others.
    for parameter, default in zip(given.args[::-1], given.defaults[::-1], strict=False):
        if not used[parameter.arg]:
            yield {parameter: [], default: []}


def _is_text(code: str) -> bool:
    return code.startswith(("'", '"'))


def _size(node: ast.AST) -> int:
    return sum(isinstance(each, ast.expr) for each in ast.walk(node))
