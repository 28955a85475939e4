import pytest

from tfrepro.features.diagnose.diagnosis import diagnose_log
from tfrepro.features.diagnose.table import RuleTable
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.record import Record


@pytest.fixture(scope="session")
def diagnose():
    """Answer a text from the bundled record."""
    table = RuleTable(Record(Suite(bundled_root())))
    return lambda text: diagnose_log([text], table)


@pytest.fixture(scope="session")
def names():
    """The bundled API survey. What it says of a past release does not change."""
    return Record(Suite(bundled_root())).names
