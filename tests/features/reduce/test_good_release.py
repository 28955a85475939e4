"""Without `--good`, `reduce` looks for a release on which the script passes."""

import pytest

from tests.features.reduce.conftest import PRELUDE
from tfrepro.features.reduce import good_release
from tfrepro.project.matrix.model import Release

RELEASES = [Release(tf=f"2.{minor}.0", python="3.9") for minor in range(6, 23)]


@pytest.mark.parametrize(
    ("bad", "installed", "tried"),
    [
        (16, [], [15, 22, 10]),
        (19, [], [15, 18, 22, 10]),
        (19, [8, 12, 19, 20], [12, 8, 20, 15, 18, 22, 10]),
        (22, [], [15, 21, 10]),
        (6, [], [22]),
    ],
)
def test_installed_releases_come_first_and_few_others_follow(bad, installed, tried):
    at_hand = [RELEASES[minor - 6] for minor in installed]
    found = good_release.candidates(f"2.{bad}.0", RELEASES, at_hand)
    assert found == [RELEASES[minor - 6] for minor in tried]


def test_a_cut_does_not_slide_into_a_mistake_that_fails_everywhere(reduce):
    source = f"{PRELUDE}history = dict()\nhistory[text] = 1\nhistory['{{}}']\n"
    result = reduce(source, "--bad", "2.9")
    assert (result.json["good"], result.json["fresh"]["passed"]) == ("2.8.1", 2)
    assert "__version__" in result.code


def test_a_later_release_serves_where_an_earlier_one_is_ruled_out(reduce):
    source = """\
        # /// script
        # dependencies = ["tensorflow>=2.9"]
        # ///
        import tensorflow as tf
        1 / tf.__version__.startswith("2.11")
    """
    found = reduce(source, "--bad", "2.10").json
    assert (found["good"], found["confirmed"]) == ("2.11.0", True)


def test_it_says_when_there_is_none(reduce):
    found = reduce("1 / 0\n", "--bad", "2.9").json
    assert found["good"] is None and {"2.8.1", "2.11.0"} <= set(found["also_failing"])
    assert "No good release was found" in found["summary"]


def test_a_script_that_does_not_fail_costs_no_search(reduce):
    result = reduce("print(1)\n", "--bad", "2.9")
    assert result.status == 2 and "looking for" not in result.stderr
