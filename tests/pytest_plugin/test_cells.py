import subprocess
import sys
from xml.etree import ElementTree

import pytest
from uv import find_uv_bin

from tests.support.sandbox import BOOM
from tfrepro.environments import network


@pytest.fixture
def run_pytest(tfrepro):
    def run_pytest(*arguments):
        usual, tfrepro.command = tfrepro.command, [sys.executable, "-m", "pytest"]
        result = tfrepro("-p", "no:hypothesispytest", *arguments)
        tfrepro.command = usual
        return result

    return run_pytest


def test_each_cell_is_a_test_against_the_record(tfrepro, run_pytest):
    path = tfrepro.add("a_bug", "if minor == 9: raise ValueError('boom')")
    tfrepro.add("b_new_api", "pass", f"{BOOM}\nonly = [{{tf = '>=2.9', reason = 'too old'}}]")
    tfrepro.run()
    result = run_pytest("repros/", "--tf", "2.8,2.9")
    assert ("2 passed, 1 skipped, 1 xfailed" in result.stdout, result.status) == (True, 0)
    assert "1 xfailed" in run_pytest(path, "--tf", "2.9").stdout

    tfrepro.add("a_bug", "if minor == 8: raise ValueError('boom again')")
    result = run_pytest("repros/", "--tf", "2.8,2.9", "-k", "a-bug", "--junitxml", "out.xml")
    failures = [
        failure.text for failure in ElementTree.parse(tfrepro.root / "out.xml").iter("failure")
    ]
    assert result.status == 1
    assert "pass -> fail" in failures[0]
    assert "ValueError: boom again" in failures[0]
    assert "fail -> pass" in failures[1]
    assert "1 failed in" in run_pytest("repros/", "--tf", "2.8,2.9", "-x").stdout


def test_an_unknown_release_is_one_line(tfrepro, run_pytest):
    tfrepro.add("a_bug", "pass")
    result = run_pytest("repros/", "--tf", "2.1")
    assert (result.status, "did you mean '2.10'?" in result.stdout) == (2, True)
    assert "Traceback" not in result.stdout and "InputError" not in result.stdout


def test_a_broken_repro_stops_only_a_run_that_wants_it(tfrepro, run_pytest):
    good, bad = tfrepro.add("good", "pass"), tfrepro.write("repros/core/bad.py", "def (:")
    assert "1 passed" in run_pytest(good, "--tf", "2.8").stdout
    result = run_pytest(bad, "--tf", "2.8")
    assert (result.status, "bad.py:1: syntax error" in result.stdout) == (2, True)


def test_a_project_s_own_tests_do_not_pass_for_having_run_on_a_release(tfrepro, run_pytest):
    tfrepro.write("tests/test_own.py", "def test_own(): pass")
    result = run_pytest("tests", "--tf", "2.8")
    assert result.status == 4
    assert "passed" not in result.stdout
    assert "tfrepro test --tf 2.8" in result.stdout + result.stderr

    tfrepro.add("fine", "pass")
    assert "1 other tests ran in this Python" in run_pytest("--tf", "2.8").stdout


def test_a_project_that_does_not_ask_is_left_alone(tfrepro, run_pytest):
    tfrepro.add("a_bug", "pass")
    tfrepro.write("conftest.py", "def pytest_addoption(parser): parser.addoption('--tf')")
    tfrepro.write("test_own.py", "def test_own(request): assert request.config.option.tf == 'x'")
    assert "1 passed in" in run_pytest("--tf=x").stdout


def test_the_cuda_build_is_not_installed_unless_its_repro_is_named(tfrepro, run_pytest):
    path = tfrepro.add("at_import", "pass", f"{BOOM}\nbuild = 'cuda'")
    result = run_pytest("repros/", "--tf", "2.8", "-rs")
    assert ("1 skipped" in result.stdout, result.status) == (True, 5)
    assert "needs the CUDA build" in result.stdout
    assert "1 passed" in run_pytest(path, "--tf", "2.8").stdout


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="those pytests do not run on this Python")
@pytest.mark.parametrize(
    ("version", "with_tf"), [("6.2.5", "--tf needs pytest 7 or later"), ("7.1.3", "1 passed")]
)
def test_an_old_pytest_and_pluggy_keep_working(tfrepro, run_pytest, tmp_path, version, with_tf):
    install = [find_uv_bin(), "pip", "install", "--quiet", "--python", sys.executable, "--target"]
    packages = [f"pytest=={version}", "pluggy==1.0.0"]
    subprocess.run([*install, tmp_path / "old", *packages], env=network.environment(), check=True)
    tfrepro.env |= {"PYTHONPATH": str(tmp_path / "old"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    tfrepro.write(
        "test_own.py", f"import pytest\ndef test(): assert pytest.__version__ == {version!r}"
    )
    tfrepro.add("fine", "pass")
    ours = ("-p", "tfrepro.pytest_plugin")

    assert "1 passed" in run_pytest(*ours, "test_own.py").stdout
    result = run_pytest(*ours, "repros/", "--tf", "2.8")
    assert with_tf in result.stdout + result.stderr
