import pytest

from tests.support.records import UPGRADE, add_recorded, add_upgrade_rows


@pytest.fixture
def tfrepro(cold):
    add_upgrade_rows(cold.root)
    return cold


def listed(result):
    found = {effect: rows for effect, rows in result.json.items() if effect in UPGRADE}
    return {effect: [row["repro"] for row in rows] for effect, rows in found.items()}


def test_each_failure_is_listed_under_what_the_upgrade_does_to_it(tfrepro):
    assert listed(tfrepro("compare", "2.8", "2.11", "--json")) == UPGRADE


def test_a_downgrade_heals_what_the_upgrade_breaks(tfrepro):
    assert listed(tfrepro("compare", "2.11.0", "2.8", "--json"))["heals"] == UPGRADE["breaks"]


def test_the_text_gives_a_verified_workaround_and_the_reasons(tfrepro):
    shown = tfrepro("compare", "2.8", "2.11", "--all").stdout
    assert "Breaks (2): passes on 2.8, fails on 2.11\n  breaks: " in shown
    assert "Workaround: Go round it." in shown
    assert "2.11.0: fails with another error: KeyError: 'another'" in shown
    assert "2.11.0: does not apply: it is gone" in shown
    assert "2.11.0: not run since its script or packages changed" in shown
    assert "Of the known failures, 2 new, " in shown


def test_a_patch_that_was_never_run_borrows_nothing_from_its_column(tfrepro):
    result = tfrepro("compare", "2.8.0", "2.11", "--json")
    assert [effect for effect, rows in listed(result).items() if rows] == ["unmeasured"]
    assert not any(result.json[key] for key in ("packages", "api", "models", "hurts"))
    assert result.status == 2
    assert "or compare 2.8.1" in result.stderr
    shown = tfrepro("compare", "2.8.0", "2.11").stdout
    assert "were not run on both" in shown and "breaks" not in shown


def test_a_private_suite_says_that_it_hides_the_bundled_failures_and_still_shows_them(tfrepro):
    assert "outside it, you get the bundled ones" in tfrepro("compare", "2.8", "2.11").stderr
    assert "predict refuses a Python list" in tfrepro("show", "predict-list-refused").stdout


@pytest.mark.parametrize(
    ("release", "advice"), [("2.1", "did you mean '2.10'?"), ("2.8-2.10", "name one")]
)
def test_a_bad_release_gets_one_line(tfrepro, release, advice):
    result = tfrepro("compare", release, "2.11")
    assert (result.status, result.stderr.count("\n")) == (2, 1)
    assert advice in result.stderr


def test_it_leads_with_silent_harm_and_then_with_what_has_no_workaround(cold):
    for kind in ("leak", "memory", "slowdown", "log", "wrong-result", "crash"):
        add_recorded(cold.root, kind, "ppff", f"kind = '{kind}'")
    add_recorded(cold.root, "stuck", "ppff", workarounds={"workaround": {"verdict": "fail"}})
    add_recorded(cold.root, "old", "ffff", "kind = 'wrong-result'")
    hurts = cold("compare", "2.8", "2.11", "--json").json["hurts"]
    assert [(each["severity"], each["subject"]) for each in hurts if each["kind"] == "repro"] == [
        ("silent", "wrong-result"),
        ("blocked", "stuck"),
        ("work", "crash"),
        ("slowdown", "slowdown"),
        ("memory", "memory"),
        ("leak", "leak"),
    ]


def test_a_break_that_comes_with_the_newer_python_says_so(real, tmp_path):
    shown = real("compare", "2.15", "2.16", "--all", cwd=tmp_path).stdout
    assert "On 2.15 it already fails with py3.11." in shown


def test_the_whole_report_leads_with_all_three_surveys(real):
    result = real("compare", "2.15", "2.16", "--all")
    assert "2.15.1 on Python 3.9 and 2.16.2 on Python 3.11" in result.stderr
    lead = result.stdout.split("\n\n")[3]
    parts = [
        "What will hurt most",
        "Checkpoint: Of 20 saved models, 18 silently different, besides 2 that failed already",
        "tensorflow-addons: It no longer works",
        "tensorflow-hub: It needs Keras 2",
        "largest losses are in tensorflow.estimator",
    ]
    assert sorted(parts, key=lead.index) == parts
    assert "TFLite:" not in lead and "h5py" not in lead


def test_a_survey_that_lacks_a_release_is_said_to_be_left_out(tfrepro):
    note = "the packages survey is left out: it was not run on 2.8.1 or 2.11.0"
    assert note in tfrepro("compare", "2.8", "2.11").stderr
