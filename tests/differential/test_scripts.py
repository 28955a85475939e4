"""Generated scripts and files of tests, held against plain `python` and pytest.

Each file is put together from a few features. Its verdict must be `pass` exactly when `python`,
and pytest if the file has tests, both exit with 0. Set `TFREPRO_SEED` to try other files.
"""

import os
import random
import shutil
import subprocess
import sys
from dataclasses import dataclass
from textwrap import indent

import pytest

from tests.support import bundled
from tests.support.index import TENSORFLOW, Index
from tests.support.sandbox import Sandbox

SEED = int(os.environ.get("TFREPRO_SEED", "0"))
# pytest is slow to start.
ACTIONS_IN_TESTS = 7

IMPORTS = """\
import atexit, builtins, json, os, subprocess, sys, threading, time, unittest
from unittest import mock
import tensorflow
# It names files beside it, so tfrepro starts it in its own folder.
BESIDE = ["conftest.py", "pytest.ini"]
"""
# Statements for a main block, the top level or a test. Whether each succeeds is for Python to say.
ACTIONS = [
    "tensorflow.ones(3)",
    "tensorflow.estimator",
    "sys.exit(3)",
    "sys.exit('stopped')",
    "os.abort()",
    "atexit.register(os.abort)",
    "atexit.register(os._exit, 4)",
    "atexit.register(lambda: 1 / 0)",
    "threading.Thread(target=lambda: 1 / 0).start()",
    "threading.Thread(target=lambda: (threading.main_thread().join(), os._exit(5))).start()",
    "with mock.patch('builtins.open', mock.mock_open(read_data='VmHWM')): open('none').read()",
    "with mock.patch('builtins.open', side_effect=OSError): tensorflow.estimator",
    "mock.patch('os.getpid', return_value=1).start()",
    "mock.patch('sys.exit').start()",
    "sys.excepthook = lambda *_: None; tensorflow.estimator",
    "assert os.readlink('latest') == 'data' and os.listdir('latest') == ['a.txt']",
    "open('latest/a.txt', 'w').write('new'); assert open('data/a.txt').read() == 'new'",
    "open('outside.txt', 'a').write('more')",
    "subprocess.run(['./tool.sh'], check=True)",
    "assert os.access('data/a.txt', os.X_OK)",
]
TESTS = [
    "def test_it():\n{action}",
    "class TestIt:\n    def test_it(self):\n{deeper}",
    "class Case(unittest.TestCase):\n    def test_it(self):\n{deeper}",
    "def test_it(monkeypatch, cache):\n"
    "    monkeypatch.setattr('builtins.open', mock.mock_open())\n"
    "    monkeypatch.setattr('json.dumps', mock.Mock())\n{action}",
]
# Code that only looks like tests, and the statement of a program that uses it.
LOOKALIKES = [
    ("class Trainer(object):\n    def test(self): pass", "Trainer().test()"),
    ("def test(model): pass", "test(1)"),
    ("class TestData:\n    size = 3", "TestData.size"),
]
STARTS = ["unittest.main()", "unittest.main(exit=False)", "import pytest; pytest.main([__file__])"]
FAILING_CONFTEST = "def pytest_sessionfinish(session): session.exitstatus = 1"


@dataclass
class Generated:
    name: str
    source: str
    is_program: bool
    has_tests: bool
    conftest: str = ""


def main_block(*statements):
    return "if __name__ == '__main__':\n" + indent("\n".join(statements), "    ")


def written_test(form, action):
    return form.format(action=indent(action, " " * 4), deeper=indent(action, " " * 8))


def generate(chance):
    """Use every action in a program, and some of them in a test."""
    found = []

    def add(parts, **facts):
        name = f"{chance.choice(['test', 'train'])}_{len(found)}"
        found.append(Generated(name, IMPORTS + "\n".join(parts) + "\n", **facts))

    for action in ACTIONS:
        lookalike, use = chance.choice(LOOKALIKES)
        ending = chance.choice(["pass", "sys.exit(0)", "sys.exit(256)"])
        if chance.random() < 0.3:
            add([lookalike, use, action], is_program=True, has_tests=False)
        elif chance.random() < 0.5:
            add([lookalike, main_block(use, action, ending)], is_program=True, has_tests=False)
        else:
            test = written_test(chance.choice(TESTS), "pass")
            add([test, main_block(action, ending)], is_program=True, has_tests=True)

    for action in chance.sample(ACTIONS, ACTIONS_IN_TESTS):
        test = written_test(form := chance.choice(TESTS), action)
        starts = STARTS if "TestCase" in form else STARTS[-1:]
        if chance.random() < 0.5:
            add([test], is_program=False, has_tests=True)
        else:
            block = main_block(chance.choice([*starts, "tensorflow.ones(1)"]))
            add([test, block], is_program=True, has_tests=True)
    add(["def test_it(): pass"], is_program=False, has_tests=True, conftest=FAILING_CONFTEST)
    return found


def write(folder, generated):
    (folder / "data").mkdir(parents=True)
    (folder / f"{generated.name}.py").write_text(generated.source)
    (folder / "conftest.py").write_text(generated.conftest)
    (folder / "pytest.ini").touch()
    (folder / "data/a.txt").write_text("old")
    (folder / "tool.sh").write_text("#!/bin/sh\n")
    (folder / "tool.sh").chmod(0o755)
    (folder / "latest").symlink_to("data")
    (folder / "outside.txt").symlink_to(folder.parents[1] / "outside.txt")


def passes_plainly(folder, generated, stand_in):
    commands = []
    if generated.is_program:
        commands.append([f"{generated.name}.py"])
    if generated.has_tests:
        commands.append(["-m", "pytest", f"{generated.name}.py"])
    variables = {"PYTHONPATH": str(stand_in), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    for command in commands:
        words = [sys.executable, *command]
        if subprocess.run(words, cwd=folder, env=variables, capture_output=True).returncode:
            return False
    return True


@pytest.fixture(scope="module")
def index_with_pytest(processes):
    index = Index()
    index.add_installed("pytest")
    yield index
    index.close()


@pytest.fixture
def tfrepro(tmp_path, index_with_pytest, shared_cache_with_pytest):
    return Sandbox.with_stand_in(tmp_path / "project", index_with_pytest, shared_cache_with_pytest)


@pytest.fixture(scope="module")
def shared_cache_with_pytest(tmp_path_factory):
    return bundled.new_cache(tmp_path_factory.mktemp("cache"))


def test_verdicts_and_exit_status_are_those_of_python_and_pytest(tfrepro, tmp_path):
    files = {each.name: each for each in generate(random.Random(SEED))}
    (tmp_path / "tensorflow.py").write_text(TENSORFLOW.format(version="2.8.1"))
    tfrepro.write("outside.txt", "mine")
    expected = {}
    for name, generated in files.items():
        write(tfrepro.root / "checks" / name, generated)
        write(tmp_path / "plain" / name, generated)
        passes = passes_plainly(tmp_path / "plain" / name, generated, tmp_path)
        expected[name] = "pass" if passes else "fail"
    before = tfrepro.snapshot()

    result = tfrepro.run("checks", "--tf", "2.8", "--expect", "pass")
    cells = {cell["repro"].replace("-", "_"): cell for cell in result.cells}
    wrong = [
        f"{files[name].source.removeprefix(IMPORTS)}is not {verdict}: {cells[name]['detail']}"
        for name, verdict in expected.items()
        if cells[name]["verdict"] != verdict
    ]
    assert not wrong, "\n\n".join(wrong)
    assert (result.status, tfrepro.snapshot()) == (1, before)

    for name in [name for name in files if expected[name] == "pass"][:3]:
        shutil.copytree(tfrepro.root / "checks" / name, tfrepro.root / "good" / name, symlinks=True)
    assert tfrepro.run("good", "--tf", "2.8", "--expect", "pass").status == 0


@pytest.mark.parametrize(
    ("source", "arguments", "verdict"),
    [
        ("print()\ndef test_a(): pass", ["-k", "absent"], "other"),
        ("print()\ndef test_a(): pass", ["--collect-only"], "other"),
        (
            "def test_a(): pass\ndef test_b(): __import__('pytest').exit('enough', 0)",
            [],
            "other",
        ),
        (
            "class Case(unittest.TestCase):\n    def test_a(self): assert ready\n"
            + main_block("ready = True", "unittest.main()"),
            [],
            "pass",
        ),
        (
            "def test(model): pass\ndef test_a(): pass\n" + main_block("test(sys.argv[2])"),
            ["--epochs", "1"],
            "pass",
        ),
    ],
    ids=["none selected", "only collected", "cut short", "prepared", "arguments"],
)
def test_where_pytest_s_status_alone_would_mislead(tfrepro, source, arguments, verdict):
    path = tfrepro.write("test_it.py", IMPORTS + source)
    result = tfrepro("run", path, "--tf", "2.8", "--expect", "pass", "--json", "--", *arguments)
    assert (result.verdicts, result.status) == ([verdict], 0 if verdict == "pass" else 1)


def test_pytest_says_which_functions_of_a_program_are_tests(tfrepro):
    tfrepro.write("checks/conftest.py", "import pytest\n@pytest.fixture\ndef ours(): pass")
    for name, argument in (("fixture", "ours"), ("unused", "batch")):
        source = f"def test_step({argument}): assert False\n{main_block('print()')}"
        tfrepro.write(f"checks/{name}.py", source)
    assert tfrepro.run("checks", "--tf", "2.8").verdicts == ["fail", "pass"]


def test_a_main_block_that_only_starts_the_tests_is_run_too(tfrepro):
    passing = "class Case(unittest.TestCase):\n    def test_a(self): pass\n"
    sources = {
        "cleanup": f"def setUpModule(): unittest.addModuleCleanup(lambda: 1 / 0)\n{passing}",
        "for_pytest_only": "def test_a(): pass\n",
        "hidden": f"{passing}class Base(Case):\n    __test__ = False\n    test_b = lambda _: x\n",
        "project_imports": f"import in_root, in_src\nfrom . import sibling\n{passing}",
        # absltest, and so `tf.test`, does this when it is imported.
        "probe": f"unittest.TestResult().addUnexpectedSuccess(unittest.TestCase())\n{passing}",
    }
    tfrepro.write("pytest.ini", "[pytest]\npythonpath = src")
    for name in ("in_root", "src/in_src", "checks/__init__", "checks/sibling"):
        tfrepro.write(f"{name}.py", "")
    paths = []
    for name, source in sources.items():
        whole = f"import unittest\n{source}{main_block('unittest.main()')}"
        paths.append(tfrepro.write(f"checks/test_{name}.py", whole))

    assert tfrepro.run(*paths, "--tf", "2.8").verdicts == ["fail", "pass", "fail", "pass", "pass"]
