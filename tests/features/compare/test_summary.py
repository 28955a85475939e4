"""The story and the ranking with which `compare` begins."""

import pytest

from tests.features.results import printed_from_json
from tfrepro import api, compare
from tfrepro.environments.locks.store import Locks
from tfrepro.environments.releases import find_release
from tfrepro.features.compare import ranking, summary
from tfrepro.features.compare.usage import Usage, Use
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.surveys.rewrites import fixes
from tfrepro.versions import ReleaseSet

pytestmark = pytest.mark.not_quick


def screen(old, new):
    def show(out, result):
        summary.show_story(out, result)
        summary.show_changes(out, result)

    return printed_from_json(compare(old, new), show)


@pytest.mark.parametrize(
    ("old", "new", "events"),
    [
        ("2.15", "2.16", ["keras-3"]),
        ("2.10", "2.11", ["optimizers"]),
        ("2.12", "2.13", ["private-modules"]),
        ("2.17", "2.18", ["numpy-2"]),
        ("2.13", "2.15", []),
        ("1.15", "2.6", ["tensorflow-2"]),
        ("2.10", "2.19", ["keras-3", "optimizers", "private-modules", "numpy-2"]),
    ],
)
def test_the_story_has_the_events_on_the_way_with_the_largest_first(old, new, events):
    assert [event.id for event in compare(old, new).story] == events


def test_the_record_bears_out_each_event():
    keras_3 = compare("2.15", "2.16")
    assert (keras_3.old_keras[0], keras_3.new_keras[0]) == ("2", "3")
    broken = {row.repro for row in compare("2.10", "2.11").breaks}
    assert {"optimizer-unknown-variable", "optimizer-lr-ignored"} <= broken
    for name in ("keras.engine", "keras.utils.np_utils"):
        present = api(name).present
        assert "2.12.1" in present and "2.13.1" not in present
    for name in ("tf.Session", "tf.placeholder", "tf.contrib"):
        present = api(name).present
        assert "1.15.5" in present and "2.0.4" not in present
    suite = Suite.find()
    specs = (EnvironmentSpec.plain(find_release(suite, tf)) for tf in ("2.17", "2.18"))
    assert [Locks(suite).find(spec).versions["numpy"][0] for spec in specs] == ["1", "2"]


def test_a_move_back_is_told_as_one():
    assert "goes back from Keras 3 to Keras 2" in screen("2.19", "2.15")


@pytest.mark.parametrize(("old", "new"), [("2.15", "2.19"), ("2.6", "2.22"), ("2.10", "2.12")])
def test_the_summary_fits_a_screen(old, new):
    assert len(screen(old, new).splitlines()) <= 24


def test_a_rule_is_called_silent_only_where_its_example_ran_on():
    def severity(old, new, rule):
        return next(each.severity for each in compare(old, new).common if each.subject == rule)

    assert severity("2.10", "2.12", "optimizer-lr") == "silent"
    assert severity("2.15", "2.19", "optimizer-lr") == "work"
    assert severity("2.10", "2.12", "optimizer-decay") == "work"


def test_changes_are_ordered_by_the_projects_that_this_very_move_hurts():
    def use(first, *projects):
        releases = ["2.15.1", "2.19.1"]
        return Use(tf=ReleaseSet(releases[releases.index(first) :]), projects=projects)

    subjects = {
        "rule fit-workers": [use("2.19.1", 0)],
        "package tensorflow-addons": [Use(tf=None, projects=(0, 1, 2))],
        "name tensorflow.estimator": [use("2.19.1", 0, 1), use("2.15.1", 2, 3)],
        "name tensorflow.contrib": [use("2.15.1", 0, 1, 2, 3)],
    }
    usage = Usage(projects=tuple("abcd"), subjects=subjects)
    proved = fixes.all_fixes(Record(Suite.find()))
    ranked = ranking.most_hurt_first(compare("2.15", "2.19"), proved, usage)
    assert [(each.subject, each.projects) for each in ranked if each.projects] == [
        ("tensorflow-addons", 3),
        ("tensorflow.estimator", 2),
        ("fit-workers", 1),
    ]
    assert ranked[3].severity == "silent"


def test_an_empty_ranking_does_not_vouch_for_what_was_not_measured():
    result = compare("2.15", "2.19")
    unranked = result.model_copy(update={"common": (), "breaks": (), "unmeasured": result.breaks})
    shown = printed_from_json(unranked, summary.show_changes)
    assert f"{len(result.breaks)} not measured" in shown
    assert "No known failure" not in shown
