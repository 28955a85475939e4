import pytest

from tfrepro.features.diagnose.rules import rules_for
from tfrepro.project.suite import Suite, bundled_root


@pytest.fixture(scope="session")
def bundled():
    return Suite(bundled_root())


@pytest.fixture(scope="session")
def rules(bundled):
    return rules_for(bundled.repros, pytest.fail)
