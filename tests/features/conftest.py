import pytest

from tfrepro.features.diagnose.findings import Diagnoser
from tfrepro.features.diagnose.result import of_diagnose
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.record import Record


@pytest.fixture(scope="session")
def diagnose():
    """Answer a text from the bundled record."""
    diagnoser = Diagnoser(Suite(bundled_root()))
    return lambda text: of_diagnose(diagnoser.diagnose([text]))


@pytest.fixture(scope="session")
def names():
    """The bundled API survey. What it says of a past release does not change."""
    return Record(Suite(bundled_root())).names
