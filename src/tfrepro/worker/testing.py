"""Running a file of tests, and noting what becomes of each test."""

from __future__ import annotations

import importlib
import os
import sys
from typing import Any

from .describing import describe
from .protocol import Tested
from .scratch import Scratch

_NO_TESTS_COLLECTED = 5


def run_pytest(scratch: Scratch, folder: str) -> None:
    """Do what `python -m pytest` does with `sys.argv`. Raises `SystemExit` unless all is well."""
    sys.path.insert(0, os.getcwd())
    # Uncaptured output and plain tracebacks, so that patterns see what they do in a script.
    ours = ["-q", "-s", "--tb=native", "-p", "no:cacheprovider"]
    arguments, sys.argv = [*ours, *sys.argv], sys.argv[:1]
    status = importlib.import_module("pytest").main(arguments, [_Plugin(scratch, folder)])
    if status and status != _NO_TESTS_COLLECTED:
        sys.exit(int(status))


class _Plugin:
    def __init__(self, scratch: Scratch, folder: str) -> None:
        self._scratch, self._folder = scratch, folder

    def pytest_runtest_setup(self) -> None:
        # `tf.test.main` would have parsed them, and temporary files need them.
        if "absl.flags" in sys.modules:
            sys.modules["absl.flags"].FLAGS.mark_as_parsed()

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self._note(report)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.when == "call" or not report.passed:
            self._note(report)

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        error = call.excinfo.value
        if type(error).__name__ == "CollectError":
            error = error.__cause__ or error
        self._scratch.note(tests=[Tested(_name(report), "fail", describe(error, self._folder))])

    def _note(self, report: Any) -> None:
        outcome = "pass" if report.passed else "skip" if report.skipped else "fail"
        text = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
        if hasattr(report, "wasxfail") and report.skipped:
            text = "it is expected to fail"
        self._scratch.note(tests=[Tested(_name(report), outcome, reason=text[-2000:])])


def _name(report: Any) -> str:
    return str(report.nodeid.partition("::")[2])


def watch_unittest(scratch: Scratch, folder: str) -> None:
    """Note the tests that a script runs by itself, whatever it makes of their results."""
    result = importlib.import_module("unittest").TestResult

    def watch(method: str, outcome: str) -> None:
        usual = getattr(result, method)

        def watching(self: object, test: Any, *more: Any) -> None:
            last = more[-1] if more else ""
            # A subtest that has passed comes with None.
            if last is not None:
                raised = describe(last[1], folder) if isinstance(last, tuple) else []
                reason = last if isinstance(last, str) else ""
                name = test.id().replace("__main__.", "")
                scratch.note(tests=[Tested(name, outcome, raised, reason)])
            usual(self, test, *more)

        setattr(result, method, watching)

    watch("addSuccess", "pass")
    watch("addSkip", "skip")
    for method in ("addError", "addFailure", "addSubTest", "addUnexpectedSuccess"):
        watch(method, "fail")
