"""The exit status of `tfrepro run`, from outcomes that are made up."""

from dataclasses import replace

import pytest

from tests.support.records import DAY
from tests.support.sandbox import script
from tfrepro.errors import Exit
from tfrepro.features.run.describing import describe
from tfrepro.features.run.excuses import without_idle_excuses
from tfrepro.features.run.job import RunReport
from tfrepro.features.run.outcome import Outcome, record_of
from tfrepro.features.run.outputs import group_outputs
from tfrepro.planning.cells import plan
from tfrepro.planning.options import Options
from tfrepro.project.catalogue.script import read_script
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.format import Change
from tfrepro.record.store import Store
from tfrepro.record.tables import run_table
from tfrepro.running.request import Request
from tfrepro.verdicts.judge import Judgement, Verdict

SUITE = Suite(bundled_root())


@pytest.fixture
def outcomes(tmp_path):
    """Make one script's outcomes on 2.14 and 2.15. `excused` is a skip that it asked for."""

    def outcomes(verdicts, library=None):
        (tmp_path / "mine.py").write_text(script("pass"))
        repro = read_script(tmp_path / "mine.py", library)
        releases = [SUITE.matrix.release(tf) for tf in ("2.14.1", "2.15.1")]
        cells = plan([repro], releases, SUITE.matrix, Options(), lambda *_: [])
        made = []
        for cell, word in zip(cells, verdicts.split(), strict=True):
            judgement = Judgement(Verdict.SKIP if word == "excused" else Verdict(word))
            made.append(
                Outcome(cell, record_of(cell, judgement, "local"), is_excused=word == "excused")
            )
        return made

    return outcomes


def status(outcomes, *, expect_pass=False, tf=None):
    outcomes = without_idle_excuses(outcomes, Request([], tf, Options()))
    table = run_table(SUITE, Store(SUITE), {each.cell: each.record for each in outcomes})
    report = RunReport(outcomes, table, "", group_outputs(outcomes), {})
    return describe(report, expect_pass=expect_pass).exit_status


@pytest.mark.parametrize(
    ("verdicts", "plainly", "expecting_a_pass"),
    [
        ("pass pass", Exit.OK, Exit.OK),
        ("pass fail", Exit.OK, Exit.CHANGED),
        ("pass flaky", Exit.OK, Exit.CHANGED),
        ("pass other", Exit.OK, Exit.CHANGED),
        ("pass skip", Exit.OK, Exit.CHANGED),
        ("pass excused", Exit.OK, Exit.OK),
        ("other skip", Exit.ERROR, Exit.CHANGED),
        ("excused excused", Exit.ERROR, Exit.CHANGED),
        ("fail error", Exit.ERROR, Exit.ERROR),
    ],
)
def test_the_verdicts_on_a_users_script_decide(outcomes, verdicts, plainly, expecting_a_pass):
    assert status(outcomes(verdicts)) == plainly
    assert status(outcomes(verdicts), expect_pass=True) == expecting_a_pass


def test_a_release_that_was_named_must_run_something(outcomes):
    assert status(outcomes("pass excused"), expect_pass=True, tf="2.14,2.15") == Exit.CHANGED


def test_running_nothing_does_not_meet_an_expectation():
    assert status([], expect_pass=True) == Exit.CHANGED


def test_for_a_repro_of_the_catalogue_only_a_changed_verdict_counts(outcomes):
    first, second = outcomes("other skip", library="core")
    change = Change(date=DAY, before=Verdict.PASS, after=Verdict.OTHER)

    assert status([first, second]) == Exit.OK
    assert status([replace(first, changes=(change,)), second]) == Exit.CHANGED


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (("a", "a"), ("a", "a"), Exit.OK),
        (("a", "a"), ("b", "b"), Exit.CHANGED),
        (("a", "b"), ("a", "b"), Exit.CHANGED),
        (("", ""), ("", ""), Exit.CHANGED),
    ],
    ids=["the same", "changed", "varying", "nothing printed"],
)
def test_compared_output_must_be_there_steady_and_the_same(outcomes, old, new, expected):
    first, second = outcomes("pass pass")
    printed = [replace(first, outputs=old), replace(second, outputs=new)]
    assert status(printed, expect_pass=True) == expected
