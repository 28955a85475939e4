import pytest

from tfrepro.versions import ReleaseSet

COLUMNS = ["2.8.4", "2.9.3", "2.10.1", "2.11.1"]


@pytest.mark.parametrize(
    ("releases", "text"),
    [
        ([], ""),
        (["2.10.1", "2.8.4", "2.9.3"], "2.8–2.10"),
        (["2.8.4", "2.10.1", "2.11.1"], "2.8, 2.10–2.11"),
        (["nightly", "2.11.1", "2.11.0"], "2.11.0, 2.11, nightly"),
    ],
)
def test_a_span_covers_only_releases_that_are_neighbours(releases, text):
    assert ReleaseSet(releases).describe(among=COLUMNS) == text


def test_operators_give_sets_that_are_in_order():
    early, late = ReleaseSet(COLUMNS[:3]), ReleaseSet(COLUMNS[1:])
    assert list(late | early) == COLUMNS
    assert list(late & early) == ["2.9.3", "2.10.1"]
    assert list(late - early) == ["2.11.1"]
