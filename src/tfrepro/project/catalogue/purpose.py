"""Telling from a script's source whether it may hold tests, and whether it runs anything.

A script is *idle* if running it checks nothing, for example because it defines `main` and never
calls it. Such a script exits with 0 on every release, which must not count as a pass.
"""

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from tfrepro.project.catalogue.forking import imported_modules
from tfrepro.worker.programs import is_named_like_tests, is_program

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Definition = _Function | ast.ClassDef
_Block = ast.If | ast.Try | ast.For | ast.With
# Methods of Keras models, which only look like tests.
_MODEL_METHODS = ("test_step", "test_on_batch", "test_function")
_PYTEST_FIXTURE = re.compile(
    r"monkeypatch|tmp(_path|dir)(_factory)?|cap(sys|fd|log)\w*|recwarn|request|cache|pytestconfig"
)
_UNITTEST_MAIN = re.compile(r"(.*\.)?(unittest|absltest|googletest|test)\.main")


def main_block(tree: ast.Module) -> list[ast.stmt]:
    """List the statements under `if __name__ == "__main__"`."""
    return [
        statement
        for node in tree.body
        if isinstance(node, ast.If) and _name_guard(node) == "__main__"
        for statement in node.body
    ]


def may_hold_tests(tree: ast.Module, name: str) -> bool:
    """Say whether pytest should be asked for tests in the file called `name`.

    This only saves installing pytest for every script. A wrong yes is harmless: a program still
    runs under `python`, and pytest then finds nothing.
    """
    tests = _defined_tests(tree)
    uncalled_tests = _uncalled_tests(tests, tree)
    if _starts_unittest(s for s in tree.body if _name_guard(s) is None):
        # The file calls `unittest.main()` on import and then exits, which breaks pytest's
        # collection. So pytest is needed only for tests that are not unittest classes.
        return any(not getattr(test, "bases", None) for test in uncalled_tests)
    if not is_named_like_tests(name):
        if is_program(tree):
            return bool(uncalled_tests)
        # `def test_step(batch)` is a test only if a fixture could supply its argument.
        has_fixtures = "pytest" in imported_modules(tree) or why_idle(tree) is not None
        return any(has_fixtures or not _takes_arguments(test) for test in uncalled_tests)
    if uncalled_tests or (main_block(tree) and not all(map(_takes_arguments, tests))):
        return True
    # Tests may also be imported, inherited or generated.
    used = _names_used(tree.body)
    unused = set(_names_that_may_be_tests(_at_module_level(tree.body))) - used
    if is_program(tree):
        return any("test" in each.lower() or each == "*" for each in unused)
    return bool(unused) or "globals" in used


def why_tests_are_idle(tree: ast.Module) -> str | None:
    """Say why a file that goes to pytest has checked nothing, if no test turns out to run."""
    if is_program(tree):
        return why_idle(tree)
    if why_idle(tree) or main_block(tree) or _uncalled_tests(_defined_tests(tree), tree):
        return "pytest found no tests"
    # Importing the file has done all that `python` would.
    return None


def launches_tests(tree: ast.Module) -> bool:
    """Say whether plain `python` would run all of the file's tests."""
    uncalled_tests = _uncalled_tests(_defined_tests(tree), tree)
    are_cases = all(getattr(test, "bases", None) for test in uncalled_tests)
    return are_cases and _starts_unittest(tree.body) and "pytest" not in imported_modules(tree)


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
    # `unittest.main`, absl's `app.run` and Fire find the function to call by themselves.
    if any(re.search(r"\.main$|app\.run$|\bFire$", name) for name in _called(top)):
        return None
    # Calling a coroutine function without awaiting it does not run it.
    coroutines = {node.name for node in defined if isinstance(node, ast.AsyncFunctionDef)}
    top = [s for s in top if not (isinstance(s, ast.Expr) and _callee(s.value) in coroutines)]
    everywhere, used = _names_used([*top, *defined]), _names_used(top)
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


def _defined_tests(tree: ast.Module) -> list[_Definition]:
    """The functions and classes that look like tests."""
    statements = _at_module_level(tree.body)
    return [node for node in statements if isinstance(node, _Definition) and _is_test(node)]


def _starts_unittest(statements: Iterable[ast.stmt]) -> bool:
    called = _called(s for s in statements if not isinstance(s, _Definition))
    return any(_UNITTEST_MAIN.fullmatch(name) for name in called)


def _uncalled_tests(tests: Sequence[_Definition], tree: ast.Module) -> list[_Definition]:
    """List the tests that only a test runner would call. Use by another test does not count."""
    uses = Counter(_names_read(tree.body))
    uses.subtract(_names_read(tests))
    return [test for test in tests if not uses[test.name]]


def _takes_arguments(test: _Definition) -> bool:
    """Say whether a test needs an argument that no built-in fixture or patch supplies."""
    if isinstance(test, ast.ClassDef):
        return False
    # A decorator such as `mock.patch` may give them.
    is_patched = any("patch" in ast.unparse(each) for each in test.decorator_list)
    required = test.args.args[: len(test.args.args) - len(test.args.defaults)]
    return not is_patched and any(not _PYTEST_FIXTURE.fullmatch(each.arg) for each in required)


def _name_guard(node: ast.stmt) -> object:
    """Return the `X` of `if __name__ == X`, or None for any other statement."""
    match node:
        case ast.If(test=ast.Compare(left, [ast.Eq()], [right])):
            for one, other in ((left, right), (right, left)):
                if getattr(one, "id", None) == "__name__" and isinstance(other, ast.Constant):
                    return other.value
    return None


def _is_never_true(node: ast.stmt) -> bool:
    return _name_guard(node) not in (None, "__main__")


def _top_level(tree: ast.Module) -> list[ast.stmt]:
    return [s for s in tree.body if not (isinstance(s, _Definition) or _is_never_true(s))]


def _is_inert(node: ast.stmt) -> bool:
    if isinstance(node, ast.If) and _name_guard(node):
        return all(map(_is_inert, node.body))
    value = node.value if isinstance(node, ast.Expr | ast.Assign) else None
    return isinstance(node, ast.Pass) or isinstance(value, ast.Constant)


def _at_module_level(statements: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements that run on import, including those inside `if`, `try` and loops."""
    for statement in statements:
        yield statement
        if isinstance(statement, _Block):
            for part in (statement, *getattr(statement, "handlers", ())):
                yield from _at_module_level([*part.body, *getattr(part, "orelse", ())])


def _names_that_may_be_tests(statements: Iterable[ast.stmt]) -> Iterator[str]:
    for statement in statements:
        match statement:
            case ast.ImportFrom(module, names, level):
                # A name from the standard library is never an imported test.
                if level or (module or "").partition(".")[0] not in sys.stdlib_module_names:
                    yield from (alias.asname or alias.name for alias in names)
            case ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                if isinstance(statement, ast.ClassDef) or name.lower().startswith("test"):
                    yield name


def _is_test(node: _Definition) -> bool:
    if not isinstance(node, ast.ClassDef):
        return node.name.startswith("test")
    bases = " ".join(base for base in map(ast.unparse, node.bases) if base != "object")
    if re.search(r"(Model|Layer|Module|Callback|Dataset|Sequence)\b", bases):
        return False
    methods = [member for member in node.body if isinstance(member, _Function)]
    has_tests = any(_is_test(method) and method.name not in _MODEL_METHODS for method in methods)
    has_test_name = node.name.startswith("Test")
    if bases:
        # It may inherit its tests, or be a `TestCase` of any name.
        return has_tests or has_test_name
    return has_tests and has_test_name


def _callee(node: ast.AST) -> str:
    """The dotted name that a call calls; empty for anything else."""
    return ast.unparse(node.func) if isinstance(node, ast.Call) else ""


def _called(statements: Iterable[ast.stmt]) -> Iterator[str]:
    """Yield the dotted name of everything that the statements call."""
    for statement in statements:
        for node in ast.walk(statement):
            if name := _callee(node):
                yield name


def _names_used(statements: Sequence[ast.stmt]) -> set[str]:
    return set(_names_read(statements))


def _names_read(statements: Sequence[ast.stmt]) -> Iterator[str]:
    """Yield the names that are read, and those called inside a string, as in `%time train()`."""
    for statement in statements:
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                yield node.id
            elif isinstance(node, ast.Call):
                for argument in node.args:
                    if isinstance(argument, ast.Constant):
                        yield from re.findall(r"(\w+)\(", str(argument.value))
