import pytest

from tfrepro.features.diagnose.table import RuleTable
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.record import Record


@pytest.fixture(scope="session")
def bundled():
    return Suite(bundled_root())


@pytest.fixture(scope="session")
def table(bundled):
    return RuleTable(Record(bundled))


@pytest.fixture(scope="session")
def rules_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("index")


@pytest.fixture
def cold(cold, rules_folder):
    """The command with an empty cache, but for the bundled rules, which a wheel has ready."""
    cold.cache.mkdir(exist_ok=True)
    (cold.cache / "index").symlink_to(rules_folder)
    return cold
