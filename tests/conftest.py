import compileall
import gc
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support import bundled
from tests.support.index import Index
from tests.support.sandbox import Sandbox
from tfrepro import worker
from tfrepro.environments import platforms
from tfrepro.project.suite import Suite

pytest_plugins = ["tests.support.tiers"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would each command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption(
        "--no-fork",
        action="store_true",
        help="Start a new Python for each tfrepro command, rather than fork one that is ready.",
    )


def pytest_configure(config):
    Sandbox.may_fork = not config.getoption("--no-fork")
    # A worker writes no bytecode for itself, so each one would compile its modules again.
    compileall.compile_dir(worker.__path__[0], quiet=1)


def pytest_collection_finish():
    # Only the workers of a parallel run collect, and no test has changed `TFREPRO_CACHE` yet.
    bundled.usual_index()
    # The collected tests and their imports stay to the end, so the garbage collector can skip them.
    gc.freeze()


def pytest_runtest_setup(item):
    if item.get_closest_marker("tensorflow") and platforms.current() != platforms.LOCKED:
        pytest.skip("the old releases that this test runs have wheels only for x86-64 Linux")


@pytest.fixture(scope="session")
def shared_index(processes):
    index = Index()
    yield index
    index.close()


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return bundled.new_cache(tmp_path_factory.mktemp("a cache"))


@pytest.fixture
def tfrepro(tmp_path, shared_index, shared_cache):
    """The command, in an empty project whose TensorFlow is a quick stand-in."""
    return Sandbox.with_stand_in(tmp_path / "a project", shared_index, shared_cache)


@pytest.fixture
def index(processes):
    """An index that the test may break."""
    index = Index()
    yield index
    index.close()


@pytest.fixture
def cold(tmp_path, index):
    """Like `tfrepro`, with a package index of its own, and nothing installed or resolved."""
    return Sandbox.with_stand_in(tmp_path / "project", index, bundled.new_cache(tmp_path))


@pytest.fixture
def made_up(cold, monkeypatch):
    """A project's folder for a made-up record, which a warm cache would make stale."""
    monkeypatch.setenv("TFREPRO_CACHE", str(cold.cache))
    return cold.root


@pytest.fixture
def real(tmp_path, processes):
    """The command, in an empty project with real TensorFlow. CI has 2.7, 2.15 and 2.19."""
    return Sandbox.with_real_tensorflow(tmp_path / "project")


@pytest.fixture
def suite(tfrepro, monkeypatch):
    """The sandbox's project, for a test that calls tfrepro in its own process."""
    for name in os.environ.keys() - tfrepro.env.keys():
        monkeypatch.delenv(name)
    for name, value in tfrepro.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tfrepro.root)
    return Suite.find()
