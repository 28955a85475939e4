"""The exit status of `tfrepro test`, from results that are made up."""

import pytest

from tfrepro.errors import Exit
from tfrepro.features.testing import report
from tfrepro.verdicts import tests

PASS = tests.TestResult("pass")
FAIL = tests.TestResult("fail")
SKIP = tests.TestResult("skip")
OTHER = tests.TestResult("other")
EXPECTED = tests.TestResult("skip", is_expected_failure=True)
UNREACHED = tests.TestResult("other", is_unreached=True)
NOT_IMPORTED = tests.TestResult("fail", is_group=True)


def column(tf, result=None, **more):
    """A release with one test that passes, and `result` for a second test."""
    results = {"a.py::fine": PASS}
    if result:
        results["b.py::test"] = result
    return report.Column(tf, results=results, **more)


def status(*columns, baseline=None, **more):
    return report.TestReport(columns, baseline, **more).status


@pytest.mark.parametrize(
    ("old", "new", "with_baseline", "without_baseline"),
    [
        (PASS, PASS, Exit.OK, Exit.OK),
        (PASS, FAIL, Exit.CHANGED, Exit.CHANGED),
        (PASS, OTHER, Exit.CHANGED, Exit.CHANGED),
        (PASS, EXPECTED, Exit.OK, Exit.OK),
        (PASS, SKIP, Exit.ERROR, Exit.OK),
        (PASS, None, Exit.ERROR, Exit.OK),
        (PASS, UNREACHED, Exit.ERROR, Exit.CHANGED),
        (FAIL, PASS, Exit.OK, Exit.CHANGED),
        (FAIL, FAIL, Exit.OK, Exit.CHANGED),
        (FAIL, SKIP, Exit.OK, Exit.CHANGED),
        (SKIP, SKIP, Exit.OK, Exit.OK),
        (SKIP, FAIL, Exit.CHANGED, Exit.CHANGED),
        (None, FAIL, Exit.CHANGED, Exit.CHANGED),
        (OTHER, FAIL, Exit.ERROR, Exit.CHANGED),
        (OTHER, PASS, Exit.OK, Exit.CHANGED),
    ],
)
def test_each_pair_of_results_has_its_status(old, new, with_baseline, without_baseline):
    columns = column("2.15", old), column("2.19", new)
    assert status(*columns, baseline="2.15") == with_baseline
    assert status(*columns) == without_baseline


def test_a_release_that_could_not_be_tested_outranks_a_failure():
    assert status(column("2.15", FAIL), report.Column("2.19", problem="no wheel")) == Exit.ERROR


def test_arguments_are_bad_input_only_if_every_release_refuses_them():
    refused = report.Column("2.19", problem="no such option", is_bad_input=True)
    assert status(refused) == Exit.BAD_INPUT
    assert status(column("2.15"), refused) == Exit.ERROR


def test_a_release_on_which_no_test_ran_is_no_success():
    assert status(report.Column("2.15")) == Exit.BAD_INPUT
    assert status(column("2.15"), report.Column("2.19")) == Exit.ERROR
    assert status(report.Column("2.15", results={"a.py::test": SKIP})) == Exit.ERROR


def test_a_baseline_on_which_nothing_passes_is_useless_unless_it_is_a_shard():
    columns = [report.Column(tf, results={"a.py::test": FAIL}) for tf in ("2.15", "2.19")]
    assert status(*columns, baseline="2.15") == Exit.ERROR
    assert status(*columns, baseline="2.15", is_a_shard=True) == Exit.OK


def test_a_new_failure_of_pytest_as_a_whole_counts():
    ending = {"(pytest's exit status)": FAIL}
    assert status(column("2.15"), column("2.19", endings=ending), baseline="2.15") == Exit.CHANGED


def test_keras_2_rescues_only_the_tests_that_fail_and_then_pass():
    results = {"a.py::fine": PASS, "a.py::broken": FAIL, "b.py": NOT_IMPORTED}
    on_keras_2 = {"a.py::fine": PASS, "a.py::broken": FAIL, "b.py::test": PASS}
    keras_3 = report.Column("2.19", results=results, on_keras_2=on_keras_2)

    assert report.TestReport([keras_3], None).rescued(keras_3) == ["b.py::test"]


def test_fixes_and_dropped_tests_are_counted_from_the_oldest_release_that_ran():
    not_run = report.Column("2.14", problem="no wheel")
    fixed = report.TestReport([not_run, column("2.15", FAIL), column("2.19", PASS)], None)
    dropped = report.TestReport([not_run, column("2.15", PASS), column("2.19", SKIP)], None)

    assert (fixed.fixes, fixed.dropped) == ([("b.py::test", "2.19")], [])
    assert (dropped.fixes, dropped.dropped) == ([], [("b.py::test", "2.19")])
