"""The files that `--junitxml` and `--markdown` name."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from tfrepro.command_line import reports
from tfrepro.errors import InputError

XML = '<?xml version="1.0" encoding="utf-8"?>\n<testsuites>\n  <testsuite name="{}" tests="1" />'


def test_a_rerun_replaces_the_report(tfrepro):
    for name in ("first.py", "second.py"):
        tfrepro.write(name, "print(1)")
        assert tfrepro("run", name, "--tf", "2.8", "--junitxml", "out/cells.xml").status == 0
    (case,) = ElementTree.parse(tfrepro.root / "out/cells.xml").iter("testcase")
    assert case.get("classname") == "second"


@pytest.mark.parametrize(
    ("command", "flag"), [("run", "--junitxml"), ("test", "--junitxml"), ("test", "--markdown")]
)
@pytest.mark.parametrize("report", ["train.py", "train.py/out.xml"])
def test_another_file_is_refused_before_anything_runs(cold, command, flag, report):
    script = cold.write("train.py", "print(1)")
    shutil.rmtree(cold.cache)
    result = cold(command, "train.py", "--tf", "2.8", flag, report)
    assert (result.status, result.stderr.count("\n")) == (2, 1)
    assert script.read_text() == "print(1)"
    assert not cold.cache.exists()


@pytest.mark.parametrize(
    "earlier",
    [
        "",
        XML.format("tfrepro"),
        XML.format("TensorFlow 2.15.1"),
        "## New failures since 2.15.1: none.\n\n- **2.15.1**: 3 pass\n",
        "## 2.16.2: 3 pass.\n\n- **2.16.2**: 3 pass\n",
    ],
)
def test_an_empty_file_or_a_report_with_no_mark_is_replaced(tmp_path, earlier):
    (path := tmp_path / "report").write_text(earlier)
    reports.save(path, "New.\n")
    assert path.read_text().startswith("New.\n")


@pytest.mark.parametrize(
    "theirs",
    [
        "# My project\n",
        "## Our tests\n\n- **2.15.1**: slow\n",
        XML.format("pytest"),
        "My notes.\n{report}",
        "{report}My notes.\n",
    ],
)
def test_a_file_with_anyone_elses_words_is_kept(tmp_path, theirs):
    path = tmp_path / "report"
    reports.save(path, "## 2.16.2: 3 pass.\n\n- **2.16.2**: 3 pass\n")
    path.write_text(text := theirs.format(report=path.read_text()))
    with pytest.raises(InputError, match="was not written by tfrepro, or has been edited"):
        reports.save(path, "New.\n")
    assert path.read_text() == text


def test_the_summary_of_a_github_step_is_added_to(tmp_path, monkeypatch):
    (summary := tmp_path / "summary").write_text("# Upgrade\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    reports.save(reports.check(summary), "New.\n")
    assert summary.read_text() == "# Upgrade\nNew.\n"


def test_standard_output_keeps_what_is_in_the_file_that_it_goes_to(tfrepro):
    tfrepro.write("fine.py", "print(1)")
    log = tfrepro.write("job.log", "Earlier.\n")
    command = [*tfrepro.command, "run", "fine.py", "--tf", "2.8", "--junitxml", "/dev/stdout"]
    with log.open("a") as output:
        subprocess.run(command, cwd=tfrepro.root, env=tfrepro.env, stdout=output, check=True)
    before, _, xml = log.read_text().partition("<?xml")
    assert before.startswith("Earlier.\n") and "pass" in before
    assert xml.endswith("</testsuites>\n")


@pytest.mark.parametrize("markdown", ["same", "folder/../same", "link", "same/inside.md"])
def test_two_reports_in_one_place_are_refused(cold, markdown):
    (cold.root / "folder").mkdir()
    (cold.root / "link").symlink_to("same")
    result = cold("test", "--tf", "2.8", "--junitxml", "same", "--markdown", markdown)
    assert (result.status, "the same place" in result.stderr) == (2, True)
    assert not (cold.root / "same").exists()
