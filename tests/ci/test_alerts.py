import json

import pytest

from tfrepro.ci import handover
from tfrepro.ci.github import Tracker
from tfrepro.ci.jobs import Job
from tfrepro.ci.night import unlisted_releases
from tfrepro.errors import HarnessError, InputError


def hand_in(parts, name, *cells):
    folder = parts / name
    folder.mkdir(parents=True, exist_ok=True)
    results = [{"verdict": verdict, "detail": detail} for verdict, detail in cells]
    (folder / "run.json").write_text(json.dumps({"results": results}))
    empty = {"format": 1, "release": "2.8.1", "platform": "linux-x86_64", "device": "cpu"}
    (folder / "2.8.1.json").write_text(json.dumps(empty))


def test_trouble_raises_an_alert_on_its_third_night_running(tfrepro, github):
    tfrepro.env |= github.env
    parts = tfrepro.root / "parts"
    for tf in ("2.8.1", "2.10.1", "2.11.0"):
        hand_in(parts, f"cpu-{tf}", ("pass", ""))

    def night(day, verdict):
        hand_in(parts, "cpu-2.9.4", (verdict, "no | <b>space</b>\x1b @all"))
        return tfrepro("ci", "report", parts, "--date", f"2026-03-0{day}", "--issue").stdout

    assert r"in error: no \| \<b\>space\</b\> \@all | 1 |" in night(1, "error")
    night(2, "pass")
    night(2, "pass")
    assert github.issues == []
    night(3, "error")
    [issue] = github.issues
    alert = "- The job cpu-nightly has been missing or in error every night since 2026-03-01."
    assert issue["body"] == alert


def test_a_release_that_the_matrix_lacks_is_reported(cold, index):
    index.add("tensorflow", "2.12.0", "2023-03-01")
    index.add("tensorflow", "2.13.0rc0", "2023-05-01")
    for version, day in (("2.11.0", "01"), ("2.12.0", "09"), ("2.13.0rc1", "09")):
        index.add("keras", version, f"2023-05-{day}")
    summary = cold("ci", "report", "parts", "--date", "2023-05-10").stdout
    assert "Keras 2.12.0 is released" in summary and summary.count("Keras") == 1
    assert "TensorFlow 2.12.0 is released" in summary
    assert "2.13" not in summary
    index.interfere = lambda _: 503
    assert "New releases were not looked for" in cold("ci", "report", "parts").stdout


def test_only_last_patches_from_the_oldest_column_on_count_as_missing():
    released = ["2.7.4", "2.8.1", "2.8.2", "2.9.0", "2.9.1", "2.10.0", "2.10.1"]
    assert unlisted_releases(["2.8.1", "2.10.1"], released) == ["2.8.2", "2.9.1"]


def test_a_job_that_skipped_everything_or_left_no_report_is_in_trouble(tmp_path):
    job = Job("2.8.1", "gpu")
    hand_in(tmp_path, job.name, ("skip", "no GPU"))
    assert handover.trouble(job, tmp_path) == "skipped every script: no GPU"
    (tmp_path / job.name / "run.json").write_text("")
    assert handover.trouble(job, tmp_path) == "did not finish"


def test_there_is_one_issue_and_it_is_told_each_thing_once(github):
    tracker = Tracker(github.env)
    for alerts in ([], ["- a"], ["- a"], ["- a", "- b"], ["- c"], ["- b", "- c"]):
        tracker.tell(alerts)
    assert [issue["body"] for issue in github.issues] == ["- a"]
    assert [comment["body"] for comment in github.comments] == ["- b", "- c"]


def test_a_missing_or_refused_token_is_explained(github):
    with pytest.raises(InputError, match="GITHUB_TOKEN"):
        Tracker(github.env | {"GITHUB_TOKEN": ""})
    with pytest.raises(HarnessError, match=r"\(403\).*issues: write"):
        Tracker(github.env | {"GITHUB_TOKEN": "another"}).tell(["- a"])
