"""Running a file of tests, and noting what becomes of each test."""

from __future__ import annotations

import ast
import importlib
import os
import sys
import types
from typing import Any, Collection

from .describing import describe
from .programs import is_named_like_tests
from .protocol import Tested
from .scratch import Scratch
from .variables import variables_of

# The exit status of pytest, and of unittest from Python 3.12 on.
NO_TESTS_COLLECTED = 5


class TestsLeft(SystemExit):
    """pytest has ended well, before it had run all of the tests."""


def run_pytest(
    scratch: Scratch, folder: str, source: str, arguments: list[str], *, after_main: bool
) -> None:
    """Do what `python -m pytest` does. Raises `SystemExit` unless all is well.

    `after_main` says that the file has just run as a program, whose tests are not run again.
    """
    sys.path.insert(0, os.getcwd())
    already_run = [test["name"] for test in scratch.read_report().get("tests", ())]
    is_meant_for_pytest = is_named_like_tests(os.path.basename(arguments[0])) or "pytest" in source
    selection = _Selection(source, already_run, is_meant_for_pytest or not after_main)
    reports = _Reports(scratch, folder)
    # Uncaptured output and plain tracebacks, so that patterns see what they do in a script.
    ours = ["-q", "-s", "--tb=native", "-o", f"cache_dir={scratch.tmp}/pytest-cache"]
    scratch.note(running=arguments[0])
    status = int(importlib.import_module("pytest").main([*ours, *arguments], [selection, reports]))
    if status not in (0, NO_TESTS_COLLECTED):
        raise SystemExit(status)
    scratch.note(running=None)
    if reports.left:
        raise TestsLeft(0)
    if reports.has_deselected and status == NO_TESTS_COLLECTED and not after_main:
        scratch.note(tests=[Tested("", "skip", reason="pytest's arguments select none")])


def import_as_pytest_would(path: str, module: types.ModuleType) -> None:
    """Let a file of tests that runs as `module` import all that it could under `python -m pytest`.

    pytest is started only far enough to read its settings and `conftest.py` files, which may add
    to `sys.path`.
    """
    sys.path.insert(0, os.getcwd())
    reader = _ImportPathReader()
    importlib.import_module("pytest").main(["-s", "--assert=plain", path], [reader])
    # pytest imports a file in a package by its full name, from the folder above that package.
    folder = os.path.dirname(path)
    package: list[str] = []
    while os.path.isfile(os.path.join(folder, "__init__.py")) and os.path.basename(folder):
        folder, name = os.path.split(folder)
        package.insert(0, name)
    sys.path[:] = [folder, *reader.path]
    if package:
        module.__package__ = ".".join(package)


class _ImportPathReader:
    """A pytest plugin that saves `sys.path` once pytest is configured, and then stops pytest."""

    def __init__(self) -> None:
        self.path = list(sys.path)

    def pytest_cmdline_main(self) -> int:
        self.path = list(sys.path)
        return 0


class _Selection:
    """A pytest plugin that drops the tests which the file's own main block is responsible for."""

    def __init__(self, source: str, already_run: Collection[str], is_for_pytest: bool) -> None:
        self._is_for_pytest = is_for_pytest
        self._source = source
        self._already_run = already_run

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        if items:
            nodes = ast.walk(ast.parse(self._source))
            used = {node.id for node in nodes if isinstance(node, ast.Name)}
            items[:] = [item for item in items if not self._belongs_to_the_program(item, used)]

    def _belongs_to_the_program(self, item: Any, used: set[str]) -> bool:
        if _name(item) in self._already_run:
            return True
        # The main block has chosen which unittest cases to run, and may have had to set them up.
        if self._already_run and _is_unittest_case(item):
            return True
        # A function such as `def test(model)` is the program's helper if no fixture can supply its
        # argument.
        fixtures = getattr(item, "_fixtureinfo", None)
        if fixtures is None or (self._is_for_pytest and item.name not in used):
            return False
        return bool(set(fixtures.argnames) - {"request", *fixtures.name2fixturedefs})


class _Reports:
    """Notes what pytest reports of each test."""

    def __init__(self, scratch: Scratch, folder: str) -> None:
        self._scratch, self._folder = scratch, folder
        # The tests that were to run, and have not ended.
        self.left: set[str] = set()
        self.has_deselected = False

    def pytest_deselected(self) -> None:
        self.has_deselected = True

    def pytest_collection_finish(self, session: Any) -> None:
        self.left = {item.nodeid for item in session.items}

    def pytest_runtest_setup(self) -> None:
        # `tf.test.main` would have parsed absl's flags, and `get_temp_dir` fails unless they are
        # parsed.
        if "absl.flags" in sys.modules:
            sys.modules["absl.flags"].FLAGS.mark_as_parsed()

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self._note(report)

    def pytest_runtest_logreport(self, report: Any) -> None:
        # A plugin that tries a test again has an outcome of its own for the earlier tries.
        if report.failed or report.skipped or (report.passed and report.when == "call"):
            self.left.discard(report.nodeid)
            self._note(report)

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        error = call.excinfo.value
        if type(error).__name__ == "CollectError":
            error = error.__cause__ or error
        if report.failed:
            raised, variables = describe(error, self._folder), variables_of(error, self._folder)
            self._scratch.note(tests=[Tested(_name(report), "fail", raised, variables=variables)])

    def _note(self, report: Any) -> None:
        if report.passed:
            outcome = "pass"
        elif report.skipped:
            outcome = "skip"
        else:
            outcome = "fail"
        text = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
        if hasattr(report, "wasxfail") and report.skipped:
            text = "it is expected to fail"
        self._scratch.note(tests=[Tested(_name(report), outcome, reason=text[-2000:])])


def _is_unittest_case(item: Any) -> bool:
    owner = getattr(item, "cls", None)
    return owner is not None and issubclass(owner, importlib.import_module("unittest").TestCase)


def _name(report: Any) -> str:
    return str(report.nodeid.partition("::")[2])


def watch_pytest(scratch: Scratch, folder: str) -> None:
    """Note the tests that a script runs with `pytest.main`, whatever it makes of their results."""
    try:
        pytest: Any = importlib.import_module("pytest")
    except ImportError:
        return
    usual = pytest.main

    def main(args: object = None, plugins: list[object] | None = None) -> object:
        return usual(args, [*(plugins or ()), _Reports(scratch, folder)])

    pytest.main = main


def watch_unittest(scratch: Scratch, folder: str) -> None:
    """Note the tests that a script runs by itself, whatever it makes of their results."""
    result = importlib.import_module("unittest").TestResult

    def watch(method: str, outcome: str) -> None:
        usual = getattr(result, method)

        def watching(self: Any, test: Any, *more: Any) -> None:
            last = more[-1] if more else ""
            # On import, absltest probes unittest with an unexpected success that never ran.
            is_a_probe = method == "addUnexpectedSuccess" and not self.testsRun
            # A subtest that has passed comes with None.
            if last is not None and not is_a_probe:
                raised = describe(last[1], folder) if isinstance(last, tuple) else []
                reason = last if isinstance(last, str) else ""
                name = test.id().replace("__main__.", "")
                variables = variables_of(last[1], folder) if isinstance(last, tuple) else ""
                scratch.note(tests=[Tested(name, outcome, raised, reason, variables=variables)])
            usual(self, test, *more)

        setattr(result, method, watching)

    watch("addSuccess", "pass")
    watch("addSkip", "skip")
    for method in ("addError", "addFailure", "addSubTest", "addUnexpectedSuccess"):
        watch(method, "fail")
