"""Running a project's tests under pytest, and noting each one before and after it runs."""

from __future__ import annotations

import importlib
import os
import sys
import traceback
import zlib
from typing import Any, Generator

from .describing import describe
from .protocol import Raised, Tested, Tests, is_under
from .scratch import Scratch
from .variables import variables_of

MAX_REASON = 10_000
_TESTS_FAILED, _NO_TESTS_COLLECTED = 1, 5


def run(tests: Tests, scratch: Scratch, folder: str) -> tuple[int, BaseException | None]:
    """Do what `python -m pytest` does.

    Return its status, or 0 if the tests' reports explain that; and what stopped it, if anything.
    """
    paths = [os.path.join(scratch.work, path) for path in tests.import_from]
    sys.path[:0] = [os.getcwd(), *paths]
    # For the programs that the tests start.
    for name, added in (("PYTHONPATH", paths), ("PATH", [f"{path}/bin" for path in paths])):
        os.environ[name] = os.pathsep.join(filter(None, [*added, os.environ.get(name)]))
    pytest = importlib.import_module("pytest")
    cache = f"cache_dir={scratch.tmp}/pytest-cache"
    sys.argv[:] = ["pytest", "--continue-on-collection-errors", "--maxfail=0", "-o", cache]
    sys.argv += tests.arguments
    _mark_hooks(pytest)
    plugin = _Plugin(tests, scratch, folder)
    status = int(pytest.main(sys.argv[1:], [plugin, _CollectionWatcher(plugin)]))
    is_explained = status == _NO_TESTS_COLLECTED or (
        status == _TESTS_FAILED and plugin.reports_explain_failure
    )
    status = 0 if is_explained else status
    scratch.note(pytest_status=status)
    return status, plugin.stopped_by


def _mark_hooks(pytest: Any) -> None:
    """Decorate the plugin's hooks, which can only be done once pytest has been imported."""
    for name in ("cmdline_main", "load_initial_conftests", "runtest_makereport"):
        pytest.hookimpl(hookwrapper=True)(getattr(_Plugin, f"pytest_{name}"))
    pytest.hookimpl(hookwrapper=True)(_CollectionWatcher.pytest_make_collect_report)
    pytest.hookimpl(tryfirst=True)(_Plugin.pytest_make_collect_report)
    pytest.hookimpl(trylast=True)(_Plugin.pytest_collection_modifyitems)


class _CollectionWatcher:
    """Keeps what a file raised to skip itself, which pytest passes to no other hook."""

    def __init__(self, plugin: _Plugin) -> None:
        self._plugin = plugin

    def pytest_make_collect_report(self) -> Generator[None, Any, None]:
        outcome = yield
        report = None if outcome.excinfo else outcome.get_result()
        call = getattr(report, "call", None)
        if report and report.skipped and call and call.excinfo:
            self._plugin.raised[report.nodeid] = call.excinfo.value


class _Plugin:
    def __init__(self, tests: Tests, scratch: Scratch, folder: str) -> None:
        self._tests, self._scratch, self._folder = tests, scratch, folder
        self._left_out = set(tests.leave_out)
        self._root = os.getcwd()
        self.raised: dict[str, BaseException] = {}
        self._done = self._total = 0
        self._failed_reports = 0
        self.reports_explain_failure = False
        self.stopped_by: BaseException | None = None

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        # `pytest.exit` comes this way too.
        self.stopped_by = excinfo.value

    def pytest_internalerror(self, excinfo: Any) -> None:
        self.stopped_by = excinfo.value

    def pytest_sessionfinish(self, session: Any) -> None:
        # A plugin such as pytest-cov fails the run by counting a failure that has no report.
        self.reports_explain_failure = 0 < session.testsfailed <= self._failed_reports

    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        failure = (yield).excinfo
        if failure and type(failure[1]).__name__ == "ConftestImportFailure":
            self._scratch.note(
                tests=[Tested("", "fail", self._describe(failure[1]), is_group=True)]
            )

    def pytest_cmdline_main(self, config: Any) -> Generator[None, Any, None]:
        # Under xdist a crash could not be traced to its test.
        if hasattr(config.option, "numprocesses"):
            config.option.numprocesses, config.option.dist, config.option.tx = 0, "no", []
        # Before pytest 6.1 there is only `rootdir`, which later needs a plugin that may be off.
        self._root = str(config.rootpath if hasattr(config, "rootpath") else config.rootdir)
        paths = (os.path.join(self._root, name) for name in self._left_out if "::" not in name)
        config.option.ignore = [*(config.option.ignore or ()), *filter(os.path.isdir, paths)]
        yield

    def pytest_make_collect_report(self, collector: Any) -> Any:
        self._starting(collector.nodeid)
        if collector.nodeid not in self._left_out:
            return None
        reports = importlib.import_module("_pytest.reports")
        return reports.CollectReport(collector.nodeid, "passed", None, [])

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        if report.when == "collect":
            self.raised[report.nodeid] = call.excinfo.value

    def pytest_collectreport(self, report: Any) -> None:
        if report.passed:
            return
        self._failed_reports += report.failed
        error, name = self.raised.pop(report.nodeid, None), report.nodeid
        # Before pytest 8, a folder's broken `conftest.py` is reported as the whole session's.
        if error is not None and type(error).__name__ == "ConftestImportFailure":
            name = os.path.relpath(os.path.dirname(str(vars(error)["path"])), self._root)
        raised = self._describe(error) if error and report.failed else []
        found = Tested(
            name,
            _outcome(report),
            raised,
            _reason(report),
            is_group=True,
            lacks_module=report.skipped and _is_for_want_of_a_module(error),
            variables=variables_of(error, self._folder) if report.failed else "",
        )
        self._scratch.note(tests=[found])

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        names = (item.nodeid for item in items if not self._is_in_shard(item.nodeid))
        self._scratch.note(in_other_shards=sorted({name.partition("::")[0] for name in names}))
        items[:] = [item for item in items if self._is_wanted(item.nodeid)]

    def pytest_collection_finish(self, session: Any) -> None:
        self._total = len(session.items)
        self._scratch.note(collected=[item.nodeid for item in session.items], running=None)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        # `tf.test.main` would have parsed them, and temporary files need them.
        if "absl.flags" in sys.modules:
            sys.modules["absl.flags"].FLAGS.mark_as_parsed()
        self._starting(nodeid)

    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        yield
        # By now unittest's own failure has taken the place of the call's.
        if call.excinfo:
            self.raised[item.nodeid] = call.excinfo.value

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._failed_reports += report.failed
        error = self.raised.pop(report.nodeid, None)
        # A plugin that tries a test again has an outcome of its own for the earlier tries.
        if report.failed or report.skipped or (report.passed and report.when == "call"):
            raised = self._describe(error) if error and report.failed else []
            found = Tested(
                report.nodeid,
                _outcome(report),
                raised,
                _reason(report),
                seconds=report.duration,
                subtest=_subtest(report),
                lacks_module=report.skipped and _is_for_want_of_a_module(error),
                variables=variables_of(error, self._folder) if report.failed else "",
            )
            self._scratch.note(tests=[found])

    def pytest_runtest_logfinish(self) -> None:
        self._done += 1
        self._scratch.note(running=None)

    def _starting(self, name: str) -> None:
        self._scratch.note(running=name)
        self._scratch.write_progress(self._done, self._total, name)

    def _is_wanted(self, name: str) -> bool:
        is_chosen = not self._tests.only or any(is_under(name, each) for each in self._tests.only)
        return is_chosen and self._is_in_shard(name) and name not in self._left_out

    def _is_in_shard(self, name: str) -> bool:
        index, count = self._tests.shard
        return zlib.crc32(name.encode(errors="replace")) % count == index - 1

    def _describe(self, error: BaseException) -> list[Raised]:
        if type(error).__name__ in ("CollectError", "ConftestImportFailure"):
            error = error.__cause__ or error.__context__ or error
        try:
            return describe(error, self._folder)
        except Exception:
            # The test has patched something that this needs. pytest's own report still tells.
            return []


def _outcome(report: Any) -> str:
    if report.skipped:
        # pytest marks a test with `xfail(run=False)` in this way.
        has_run = hasattr(report, "wasxfail") and not report.wasxfail.startswith("[NOTRUN]")
        return "expected failure" if has_run else "skip"
    return "pass" if report.passed else "fail"


def _is_for_want_of_a_module(skip: BaseException | None) -> bool:
    """Say whether a skip came from `importorskip`, or from the handler of an `ImportError`."""
    # pytest raises a skip of its own while it handles one of unittest's.
    for _ in range(5):
        if skip is None:
            break
        names = [frame.f_code.co_name for frame, _ in traceback.walk_tb(skip.__traceback__)]
        if isinstance(skip, ImportError) or "importorskip" in names:
            return True
        skip = skip.__context__
    return False


def _subtest(report: Any) -> str:
    # Its heading is the test's name with the subtest's message and parameters.
    is_subtest = type(report).__name__.lower() == "subtestreport"
    return str(report.head_line) if is_subtest else ""


def _reason(report: Any) -> str:
    if report.skipped and hasattr(report, "wasxfail"):
        return str(report.wasxfail)
    text = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
    return str(text[-MAX_REASON:])
