"""`tfrepro test` exits 0 only if everything that was asked for was checked."""

from xml.etree import ElementTree

import pytest

from tests.features.testing.test_command import MINOR

FINE = f"{MINOR}def test_fine(): pass\n"
AGAINST_A_BASELINE = ("test", "--tf", "2.9", "--baseline", "2.8", "--json")


@pytest.mark.parametrize(
    ("body", "arguments"),
    [
        ("def test_known(): assert 0\ndef test_it(): assert minor == 8", ["--", "-x"]),
        ("def test_it(): import not_declared", []),
        ("def test_it():\n    if minor == 8: import not_declared\n    assert 0", []),
        ("def test_it():\n    if minor > 8: pytest.importorskip('not_declared')", []),
        ("def test_it(): pytest.importorskip('not_declared', reason='optional')", []),
        ("def test_it():\n    try: import not_declared\n    except ImportError: pytest.skip()", []),
        ("@pytest.mark.xfail(minor > 8, reason='', run=False)\ndef test_it(): pass", []),
    ],
)
def test_a_test_that_did_not_run_on_both_releases_is_no_success(project, tmp_path, body, arguments):
    project.write("test_it.py", FINE + body)
    result = project(*AGAINST_A_BASELINE, "--junitxml", tmp_path / "out.xml", *arguments)
    assert result.status == 3
    assert result.json["unchecked"] == [{"test": "test_it.py::test_it", "tf": "2.9.4"}]
    errors = ElementTree.parse(tmp_path / "out.xml").findall(".//error/..")
    assert "test_it[2.9.4]" in [case.get("name") for case in errors]


def test_a_file_that_is_collected_on_neither_release_is_no_success(project):
    project.write("test_fine.py", FINE)
    project.write("test_broken.py", "raise ValueError('broken')")
    assert project(*AGAINST_A_BASELINE).status == 3


def test_a_skip_on_both_releases_and_an_expected_failure_are_as_the_project_wants(project):
    expected = "@pytest.mark.xfail(minor > 8, reason='known')\ndef test_it(): assert minor == 8"
    project.write("test_it.py", f"{FINE}def test_gpu(): pytest.skip()\n{expected}")
    result = project(*AGAINST_A_BASELINE)
    assert (result.status, result.json["no_longer_run"]) == (0, [])
    assert result.json["summary"].endswith(
        "none. Now failing, though marked as expected to: 1 on 2.9.4. Skipped on every release: 1."
    )


def test_a_file_that_lacks_a_module_on_both_releases_is_named_with_the_module(project):
    project.write("test_fine.py", FINE)
    project.write("test_it.py", "import pytest\npytest.importorskip('not_declared')")
    result = project("test", "--tf", "2.9", "--baseline", "2.8")
    assert result.status == 3
    assert "test_it.py" in result.stdout and "not_declared" in result.stdout


def test_a_baseline_with_nothing_to_compare_is_refused(project):
    project.write("test_it.py", FINE)
    result = project("test", "--tf", "2.8", "--baseline", "2.8.1")
    assert (result.status, "only with itself" in result.stderr) == (2, True)


def test_a_crash_at_exit_is_a_regression_even_beside_a_known_failure(project):
    crash = "import atexit, os\nif minor > 8: atexit.register(os.abort)"
    project.write("test_it.py", f"{FINE}def test_known(): assert 0\n{crash}")
    result = project(*AGAINST_A_BASELINE)
    assert result.status == 1
    assert [each["test"] for each in result.json["regressions"]] == [
        "(the end of pytest's process)"
    ]


def test_a_known_crash_at_exit_does_not_hide_a_new_failure_of_the_whole_run(project):
    hook = "def pytest_sessionfinish(session): session.exitstatus = int(minor > 8)"
    project.write("conftest.py", f"{MINOR}import atexit, os\natexit.register(os.abort)\n{hook}")
    project.write("test_it.py", FINE)
    regressions = project(*AGAINST_A_BASELINE).json["regressions"]
    assert [each["test"] for each in regressions] == ["(pytest's exit status)"]


def test_a_known_failure_of_a_subtest_does_not_hide_a_new_one(project):
    body = """
def test_it(subtests):
    with subtests.test("known"): assert False
    with subtests.test("new"): assert minor == 8
"""
    project.write("test_it.py", FINE + body)
    assert project(*AGAINST_A_BASELINE).status == 1


@pytest.mark.parametrize(
    "skip", ["pytestmark = pytest.mark.skip", "pytest.importorskip('not_declared')"]
)
def test_a_suite_that_is_skipped_whole_is_no_success(project, skip):
    project.write("test_it.py", FINE + skip)
    result = project("test", "--tf", "2.8")
    assert result.status == 3
    assert "Every test was skipped on 2.8.1" in result.stdout


def test_one_pytest_serves_every_release(project, index_with_pytest):
    for month in (1, 6, 12):
        index_with_pytest.add("pytest-dated", f"{month}.0", f"2022-{month:02}-01", "dated")
    project.write("requirements.txt", "pytest-dated\nsidekick")
    project.write("test_it.py", FINE)
    releases = project("test", "--tf", "2.8,2.9", "--json").json["releases"]
    assert [release["packages"]["pytest-dated"] for release in releases] == ["12.0", "12.0"]
    assert [release["packages"]["sidekick"] for release in releases] == ["2.2", "7.2"]


def test_secrets_are_in_no_report_and_no_log(project, tmp_path):
    body = """
import os
@pytest.mark.parametrize("n", [os.environ["API_TOKEN"], "ftp://a:one@b", "ftp://a:two@b"])
def test_it(n): raise ValueError(n + open("settings.yaml").read())
"""
    project.write("test_it.py", MINOR + body.replace("one", "first-secret"))
    project.write("settings.yaml", "db_password: second-secret")
    reports = ("--markdown", tmp_path / "out.md", "--junitxml", tmp_path / "out.xml")
    result = project("test", "--tf", "2.8", "--json", "--env", "API_TOKEN=third-secret", *reports)
    assert result.verdicts == ["fail"] * 3
    for path in (reports[1], reports[3], *result.json["releases"][0]["logs"]):
        with open(path) as file:
            assert "-secret" not in file.read().replace("\\", "")
    assert "-secret" not in result.stdout + result.stderr
