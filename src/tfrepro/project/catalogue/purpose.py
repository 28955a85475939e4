"""Telling, by reading a script, whether it is a file of tests, and whether it runs anything."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from tfrepro.project.catalogue.forking import imported_modules

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Definition = _Function | ast.ClassDef
_Block = ast.If | ast.Try | ast.For | ast.With
# Keras's, and no tests.
_MODEL_METHODS = ("test_step", "test_on_batch", "test_function")


def main_block(tree: ast.Module) -> list[ast.stmt]:
    """List the statements under `if __name__ == "__main__"`."""
    return [
        statement
        for node in tree.body
        if isinstance(node, ast.If) and _guard(node) == "__main__"
        for statement in node.body
    ]


def is_tests(tree: ast.Module, name: str) -> bool:
    """Say whether the file called `name` may hold tests that it leaves to a test runner."""
    everywhere = _mentions(tree.body)
    statements = list(_at_module_level(tree.body))
    tests = [node for node in statements if isinstance(node, _Definition) and _is_test(node)]
    cases = [node for node in tests if getattr(node, "bases", None)]
    loose = [node for node in tests if node not in cases and node.name not in everywhere]
    launchers = _launchers(tree)
    if "pytest.main" in launchers:
        return True
    if launchers:
        # Under pytest, whatever else the main block does would be lost.
        block = [s for s in main_block(tree) if not isinstance(s, ast.Import | ast.ImportFrom)]
        only_launches = len(block) == 1 and isinstance(block[0], ast.Expr)
        return bool(cases or loose) and only_launches and launchers <= set(_called(block))
    used = _mentions([s for s in statements if not isinstance(s, _Definition | _Block)])
    if any(case.name not in used for case in cases):
        return True
    if not re.fullmatch(r"tests?(_.*)?\.py|.*_tests?\.py", name):
        return bool(loose) and ("pytest" in imported_modules(tree) or why_idle(tree) is not None)
    # Tests may also be imported, inherited or made. A program of such a name has other marks.
    calls_its_own = any(test.name in used for test in tests)
    takes_arguments = re.search(r"\bargv\b|parse_(known_)?args|FLAGS", ast.unparse(tree))
    is_a_program = main_block(tree) or calls_its_own or takes_arguments
    unused = set(_names_that_may_be_tests(statements)) - everywhere
    return bool(loose or ((unused or "globals" in everywhere) and not is_a_program))


def launches_tests(tree: ast.Module) -> bool:
    """Say whether plain `python` would run the file's tests."""
    return bool(_launchers(tree)) and "pytest" not in imported_modules(tree)


def why_idle(tree: ast.Module) -> str | None:
    """Say why running the script checks nothing; None if it does. Imports alone are a check."""
    top = _top_level(tree)
    defined = [
        node
        for node in _at_module_level(tree.body)
        if isinstance(node, _Definition) and not node.name.startswith("workaround")
    ]
    never_true = next((node for node in tree.body if _is_never_true(node)), None)
    if never_true and not main_block(tree):
        return f"line {never_true.lineno} is never true; compare `__name__` with '__main__'"
    if not defined:
        return "it does nothing" if all(map(_is_inert, top)) else None
    # These find the function for themselves.
    if any(re.search(r"\.main$|app\.run$|\bFire$", name) for name in _called(top)):
        return None
    waited = {node.name for node in defined if isinstance(node, ast.AsyncFunctionDef)}
    top = [s for s in top if not (isinstance(s, ast.Expr) and _name(s.value) in waited)]
    everywhere, used = _mentions([*top, *defined]), _mentions(top)
    uncalled = [node.name for node in defined if node.name not in everywhere]
    entries = [name for name in uncalled if re.fullmatch(r"main|repro\w*", name)]
    if entries and not main_block(tree):
        return f"nothing calls `{entries[0]}`"
    if any(node.name in used for node in defined):
        return None
    last = [node for node in _at_module_level(tree.body) if not _is_inert(node)][-1]
    if entries or isinstance(last, _Definition) or not any(_called(top)):
        return f"nothing calls `{(entries or uncalled or [defined[-1].name])[-1]}`"
    return None


def _launchers(tree: ast.Module) -> set[str]:
    """The calls at the top level that may start tests, such as `unittest.main`."""
    return {name for name in _called(_top_level(tree)) if name.endswith(".main")}


def _guard(node: ast.stmt) -> object:
    """What an `if` compares `__name__` with."""
    match node:
        case ast.If(test=ast.Compare(left, [ast.Eq()], [right])):
            for one, other in ((left, right), (right, left)):
                if getattr(one, "id", None) == "__name__" and isinstance(other, ast.Constant):
                    return other.value
    return None


def _is_never_true(node: ast.stmt) -> bool:
    return _guard(node) not in (None, "__main__")


def _top_level(tree: ast.Module) -> list[ast.stmt]:
    return [s for s in tree.body if not (isinstance(s, _Definition) or _is_never_true(s))]


def _is_inert(node: ast.stmt) -> bool:
    if isinstance(node, ast.If) and _guard(node):
        return all(map(_is_inert, node.body))
    value = node.value if isinstance(node, ast.Expr | ast.Assign) else None
    return isinstance(node, ast.Pass) or isinstance(value, ast.Constant)


def _at_module_level(statements: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in statements:
        yield statement
        if isinstance(statement, _Block):
            for part in (statement, *getattr(statement, "handlers", ())):
                yield from _at_module_level([*part.body, *getattr(part, "orelse", ())])


def _names_that_may_be_tests(statements: Iterable[ast.stmt]) -> Iterator[str]:
    for statement in statements:
        match statement:
            case ast.ImportFrom(_, names):
                yield from (alias.asname or alias.name for alias in names)
            case ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                if isinstance(statement, ast.ClassDef) or name.lower().startswith("test"):
                    yield name


def _is_test(node: _Definition) -> bool:
    if not isinstance(node, ast.ClassDef):
        return node.name.startswith("test") and node.name not in _MODEL_METHODS
    bases = " ".join(map(ast.unparse, node.bases))
    if re.search(r"(Model|Layer|Module|Callback|Dataset|Sequence)\b", bases):
        return False
    has_tests = any(isinstance(member, _Function) and _is_test(member) for member in node.body)
    is_named_so = node.name.startswith("Test")
    return (has_tests and is_named_so) or (bool(bases) and (has_tests or is_named_so))


def _name(node: ast.AST) -> str:
    """The dotted name that a call calls; empty for anything else."""
    return ast.unparse(node.func) if isinstance(node, ast.Call) else ""


def _called(statements: Iterable[ast.stmt]) -> Iterator[str]:
    return filter(None, (_name(node) for s in statements for node in ast.walk(s)))


def _mentions(statements: Sequence[ast.stmt]) -> set[str]:
    """The names that are read, and those that are called inside text, as in `%time train()`."""
    names = set()
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.Call):
            texts = [a.value for a in node.args if isinstance(a, ast.Constant)]
            names.update(name for text in texts for name in re.findall(r"(\w+)\(", str(text)))
    return names
