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
