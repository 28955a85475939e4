import pytest

from tests.support import bundled
from tests.support.index import Index
from tests.support.sandbox import Sandbox
from tests.support.surveys import add_gadgets


@pytest.fixture(scope="session")
def index_with_pytest(processes):
    index = Index()
    for name in ("pytest", "pytest-xdist", "setuptools"):
        index.add_installed(name)
    add_gadgets(index)
    for version in ("1.0", "2.0"):
        index.add("clingy", version, "2022-01-01", requires=["sidekick<3"] * (version == "1.0"))
    brittle = "import tensorflow\nassert tensorflow.__version__ < '2.9', 'built for an older one'"
    index.add("brittle", "1.0", "2022-01-01", source=brittle)
    index.add("brittle", "2.0", "2022-01-02")
    yield index
    index.close()


@pytest.fixture(scope="session")
def cache_with_pytest(tmp_path_factory):
    return bundled.new_cache(tmp_path_factory.mktemp("a cache"))


@pytest.fixture
def project(tmp_path, index_with_pytest, cache_with_pytest):
    """The command, in a user's project, with the stand-in TensorFlow and the real pytest."""
    return Sandbox.with_stand_in(tmp_path / "my project", index_with_pytest, cache_with_pytest)
