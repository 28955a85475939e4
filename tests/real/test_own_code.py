"""Tests and notebooks under the real pytest and IPython, and other Pythons."""

import json

import pytest

pytestmark = pytest.mark.tensorflow

TF_TEST = """\
import tensorflow as tf
class T(tf.test.TestCase):
    def test_a(self):
        self.create_tempfile()
        self.skipTest("needs a GPU")
if __name__ == "__main__":
    tf.test.main()
"""
TESTS = {
    "test_good": ("def test_a(ours): assert ours == 3", "pass", ""),
    "test_bad": (
        "def test_a(): assert 1 + 1 == 3\ndef test_b(): import pandas\ndef test_c(): pass",
        "fail",
        "1 of 3 tests failed and 1 of 3 tests could not run; test_a: AssertionError",
    ),
    "no_main": (
        "import unittest\nclass T(unittest.TestCase):\n def test_a(self): self.assertEqual(1, 2)",
        "fail",
        "T::test_a: AssertionError: 1 != 2",
    ),
    "skips": (TF_TEST, "other", "every test was skipped (needs a GPU)"),
    "test_imported": ("from no_main import T", "fail", "T::test_a"),
    "test_imports": ("from os import sep", "pass", ""),
    "test_moved": ("import json.gone\ndef test_a(): pass", "fail", "No module named 'json.gone'"),
    "test_lacks": ("import pandas\ndef test_a(): pass", "other", "add --with pandas"),
    "test_plugin": ("def test_a(mocker): pass", "other", "the plugin that has this fixture"),
    "test_none": ("class TestA:\n __test__ = False\n def test_a(self): 1", "other", "no tests"),
}

BOOM = "def train(): raise ValueError('boom')"
NOTEBOOKS = {
    "works": (
        [
            "%env FLAG=1\n%tensorflow_version 2.x\n!nvidia-smi",
            "from __future__ import annotations\nimport asyncio, os",
            "%%writefile mine.py\nX = 1",
            "await asyncio.sleep(0)\nimport mine\ndisplay(mine.X)",
            "!python -m pip install six && pip install six && apt-get install -y nothing",
            "said = !echo {mine.X}$$FLAG\nassert said == ['11'], said",
        ],
        "pass",
        "",
    ),
    "timed": ([BOOM, "%timeit train()"], "fail", "ValueError: boom"),
    "captured": ([BOOM, "%%capture\ntrain()"], "fail", "ValueError: boom"),
    "run": ([f"%%writefile t.py\n{BOOM}\ntrain()", "%run t.py"], "fail", "ValueError: boom"),
    "shell": ([f"%%writefile t.py\n{BOOM}\ntrain()", "!python t.py", "1"], "fail", "`python t.py`"),
    "piped": (["!python -c '1/0' 2>&1 | tail -5; echo done"], "fail", "ZeroDivisionError"),
    "kept": (["said = !python -c '1/0'"], "fail", "ZeroDivisionError"),
    "leaves": (["exit()", "%time 1/0"], "other", "exited before its end"),
    "ends": (["!yes | head -1", "exit"], "pass", ""),
    "bash": (["%%bash\nno-such-program"], "other", "no-such-program"),
    "colab": (["from google.colab import drive"], "other", "needs Colab"),
    "tagged": (["#!\n1/0", "#!\nx = (", "#!\n!python -c 1/0", "#!\ny = 1", "assert y"], "pass", ""),
    "after_a_tag": (["#!\n1/0", "[][0]"], "fail", "IndexError"),
    "unknown": (["%no_such_magic"], "other", "IPython cannot run this line"),
}


def check(result, cases):
    cells = {cell["repro"].replace("-", "_"): cell for cell in result.cells}
    assert {n: c["verdict"] for n, c in cells.items()} == {n: c[1] for n, c in cases.items()}
    for name, (_, _, words) in cases.items():
        assert words in cells[name]["detail"]


def test_tests_run_under_pytest(real):
    real.write("pytest.ini", "[pytest]\npythonpath = src")
    real.write("src/our_package/__init__.py", "N = 3")
    fixture = "@pytest.fixture\ndef ours(): return our_package.N"
    real.write("checks/conftest.py", f"import pytest, our_package\n{fixture}")
    for name, (source, *_) in TESTS.items():
        real.write(f"checks/{name}.py", source)
    before = real.snapshot()
    result = real.run("checks", "--tf", "2.15", "--expect", "pass")
    check(result, TESTS)
    assert (result.status, real.snapshot()) == (1, before)


def test_notebooks_run_in_ipython(real):
    for name, (cells, *_) in NOTEBOOKS.items():
        notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
        for cell in notebook["cells"]:
            if cell["source"].startswith("#!"):
                cell["metadata"] = {"tags": ["raises-exception"]}
        real.write(f"books/{name}.ipynb", json.dumps(notebook))
    check(real.run("books", "--tf", "2.15"), NOTEBOOKS)


def test_a_session_prints_its_values_and_markdown_keeps_its_line_numbers(real):
    session = real.write("a.py", ">>> 6 * 7\n41\n>>> assert _ == 41, _\n")
    report = real.write("b.md", "Words.\n\n```py\nx = 0\n```\nMore.\n```py\n1 / x\n```\n")
    first, second = real.run(session, report, "--tf", "2.15").cells
    assert first["detail"] == "AssertionError: 42"
    assert 'File "b.md", line 8' in second["excerpt"]


@pytest.mark.slow
def test_a_change_of_python_beside_an_edge_is_named(real):
    releases = "- {tf: 2.7.4, python: 3.7}\n- {tf: 2.13.1, python: 3.9}"
    pinned = "pythons: [3.7.12, 3.9.23]\ncompanions: [keras-tuner, tensorflow-hub]"
    real.write("matrix.yaml", f"{pinned}\nreleases:\n{releases}")
    old, new = real.run(real.write("a.py", "'text'.removeprefix('t')")).cells
    assert (old["verdict"], new["verdict"]) == ("fail", "pass")
    assert "Python changes as well between 2.7.4 and 2.13.1, from 3.7 to 3.9" in new["notices"][0]


@pytest.mark.slow
def test_another_python_is_used_where_it_has_wheels(real):
    block = "# /// script\n# requires-python = '<3.8'\n# ///\n"
    path = real.write("old.py", f"{block}import sys\nassert sys.version_info[:2] == (3, 7)")
    result = real.run(path, "--tf", "2.7,2.13", "--expect", "pass")
    assert (result.verdicts, result.status) == (["pass", "skip"], 1)
    assert "has wheels for Python 3.8, 3.9, 3.10, 3.11, not 3.7" in result.cells[1]["detail"]
    path = real.write("any.py", "import sys\nassert sys.version_info[:2] == (3, 7)")
    result = real.run(path, "--tf", "2.7,2.13", "--python", "3.7", "--expect", "pass")
    assert (result.verdicts, result.status) == (["pass", "skip"], 1)
