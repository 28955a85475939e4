from contextlib import closing

import pytest

from tests.compatibility.questions import open_suite
from tests.compatibility.stand_in import frozen_index
from tests.support import bundled

collect_ignore = ["format_1", "commit_2aa5e89"]


@pytest.fixture(scope="session")
def stored_index(processes):
    with closing(frozen_index()) as index:
        yield index


@pytest.fixture(scope="session")
def stored_cache(tmp_path_factory):
    return bundled.new_cache(tmp_path_factory.mktemp("stored"))


@pytest.fixture
def stored(tmp_path, stored_index):
    """Today's command in the stored suite, with no cached lock to stand in for a stored one."""
    return open_suite(tmp_path / "project", stored_index, bundled.new_cache(tmp_path))


@pytest.fixture
def warm(tmp_path, stored_index, stored_cache):
    """Like `stored`, for tests that run scripts: they share their environments."""
    return open_suite(tmp_path / "project", stored_index, stored_cache)
