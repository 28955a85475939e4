"""Sorts the tests into tiers, by the fixtures that they use.

A test is `quick` unless it uses the fixture `processes`, directly or through another fixture.
One that computes for seconds is taken out with the marker `not_quick`.
A quick test that starts a process fails, so that the tier stays quick.
"""

import sys
from contextlib import contextmanager

import pytest

# Python's audit events. The last is our own, from the fork server.
STARTS_A_PROCESS = {
    "subprocess.Popen",
    "os.fork",
    "os.forkpty",
    "os.posix_spawn",
    "os.system",
    "tests.fork_server.run",
}

_in_a_quick_test = False


@pytest.fixture(scope="session")
def processes():
    """Lets a test start processes, and so takes it out of the quick tier."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        may_start_processes = "processes" in getattr(item, "fixturenames", ())
        markers = {marker.name for marker in item.iter_markers()}
        if not may_start_processes and markers.isdisjoint({"not_quick", "tensorflow", "slow"}):
            item.add_marker(pytest.mark.quick)

    # The longest files go first, so that parallel workers finish together.
    real = {item.path for item in items if item.get_closest_marker("tensorflow")}
    not_quick = {item.path for item in items if not item.get_closest_marker("quick")}
    items.sort(key=lambda item: (item.path not in real, item.path not in not_quick))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    with _guarding(item):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    with _guarding(item):
        return (yield)


@contextmanager
def _guarding(item):
    global _in_a_quick_test
    _in_a_quick_test = item.get_closest_marker("quick") is not None
    try:
        yield
    finally:
        _in_a_quick_test = False


def _refuse_processes(event, _):
    if _in_a_quick_test and event in STARTS_A_PROCESS:
        pytest.fail(
            "this test starts a process, so it is not a quick one:"
            " add the fixture `processes` to the test, or to the fixture that starts the process"
        )


sys.addaudithook(_refuse_processes)
