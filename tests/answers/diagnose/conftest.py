import pytest

from tfrepro.answers.diagnose.rules import rules_for
from tfrepro.project.suite import Suite, bundled_root


@pytest.fixture(scope="session")
def bundled():
    return Suite(bundled_root())


@pytest.fixture(scope="session")
def rules(bundled):
    """Fails if any bundled pattern is one that a browser cannot run."""
    return rules_for(bundled.repros, pytest.fail)
