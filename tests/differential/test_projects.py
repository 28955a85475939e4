"""Made-up projects, tested by `tfrepro test` and by plain pytest, which must agree."""

import os
import random
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.features.testing.conftest import cache_with_pytest, index_with_pytest, project

__all__ = ["cache_with_pytest", "index_with_pytest", "project"]

IMPORTS = "import atexit, os, subprocess, sys, unittest\nfrom unittest import mock\nimport pytest\n"
# What a test does first. Each stays in force while the test's result is being reported.
SET_UPS = [
    "pass",
    "monkeypatch.setattr('builtins.open', mock.mock_open(read_data='a'))",
    "monkeypatch.setattr('json.dumps', lambda *a, **k: '{}'); monkeypatch.delattr('json.dump')",
    "monkeypatch.setattr('os.write', mock.Mock()); monkeypatch.setattr('os.open', mock.Mock())",
    "monkeypatch.setattr('traceback.extract_tb', None)",
    "monkeypatch.setattr(sys, 'stdout', None); monkeypatch.chdir('/')",
    "monkeypatch.setattr(os, 'environ', {})",
]
BODIES = [
    "pass",
    "assert 1 == 2",
    "sys.exit(0)",
    "pytest.skip('not here')",
    "pytest.xfail('known')",
    "assert os.readlink(f'{ROOT}/latest') == 'data' and os.path.isfile(f'{ROOT}/latest/a.txt')",
    "assert os.access(f'{ROOT}/tool.sh', os.X_OK)",
    "assert os.access(f'{ROOT}/data/a.txt', os.X_OK)",
    "import model",
]
MARKS = ["", "", "", "@pytest.mark.xfail(strict=True)\n", "@pytest.mark.usefixtures('untidy')\n"]
UNTIDY = "@pytest.fixture\ndef untidy():\n    yield\n    raise OSError('cannot clean up')\n"
# What fails the run as a whole, if anything does.
ENDINGS = [
    "",
    "atexit.register(os.abort)",
    "atexit.register(os._exit, 7)",
    "def pytest_sessionfinish(session): session.exitstatus = 1",
    "@pytest.hookimpl(wrapper=True)\ndef pytest_runtestloop(session):\n"
    "    result = yield\n    session.testsfailed += 1\n    return result",
    "def pytest_unconfigure(): raise RuntimeError('at the very end')",
]
SETTINGS = [
    "",
    "-p no:legacypath",
    "-p no:cacheprovider --strict-config",
    "--import-mode=importlib",
]


def generate(sandbox, seed):
    """Write a project. With an even seed all of its tests pass, so that the ending decides."""
    choose = random.Random(seed).choice
    text = f"{IMPORTS}ROOT = os.getcwd()\ndef test_fine(): pass\n"
    for number in range(12):
        mark, body = (choose(MARKS), choose(BODIES)) if seed % 2 else ("", "pass")
        text += f"{mark}def test_{number}(monkeypatch):\n    {choose(SET_UPS)}\n    {body}\n"
    sandbox.write("svc/tests/test_it.py", text)
    # Both lie above the project, where pytest finds them.
    sandbox.write("conftest.py", f"{IMPORTS}{UNTIDY}{ENDINGS[seed // 2 % len(ENDINGS)]}\n")
    sandbox.write("pytest.ini", f"[pytest]\naddopts = {SETTINGS[seed // 2 % len(SETTINGS)]}")
    for name in ("requirements.txt", "model.py", "data/a.txt"):
        sandbox.write(f"svc/{name}", "")
    sandbox.write("svc/tool.sh", "#!/bin/sh").chmod(0o755)
    (sandbox.root / "svc/latest").symlink_to("data")


def plain_pytest(folder):
    report = folder.parent / "report.xml"
    command = [sys.executable, "-m", "pytest", f"--junitxml={report}"]
    env = {"PATH": os.defpath, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    status = subprocess.run(command, cwd=folder, env=env, capture_output=True).returncode
    verdicts = {}
    for case in ElementTree.parse(report).iter("testcase"):
        tags = {child.tag for child in case}
        verdict = "fail" if tags & {"failure", "error"} else "skip" if tags else "pass"
        if verdicts.get(case.get("name")) != "fail":
            verdicts[case.get("name")] = verdict
    return status, verdicts


@pytest.mark.parametrize("seed", [*range(0, 12, 2), 1, 3, 5, 7])
def test_the_results_and_the_status_are_pytest_s(project, tmp_path, seed):
    generate(project, seed)
    result = project("test", "--tf", "2.8", "--json", cwd=project.root / "svc")
    shutil.copytree(project.root, tmp_path / "plain", symlinks=True)
    status, verdicts = plain_pytest(tmp_path / "plain/svc")

    cells = (cell for cell in result.cells if "::" in cell["test"])
    assert {cell["test"].partition("::")[2]: cell["verdict"] for cell in cells} == verdicts
    assert result.status == (1 if status else 0)
