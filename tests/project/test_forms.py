"""Tests, notebooks, pasted sessions and Markdown, as they are read before anything runs."""

import json
from textwrap import dedent

import pytest

from tfrepro.errors import InputError
from tfrepro.project.catalogue.script import read_script
from tfrepro.project.requirements import Wanted

CASE = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
MAIN = "if __name__ == '__main__':\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="mine.py", library=None):
        (path := tmp_path / name).write_text(dedent(text))
        return read_script(path, library)

    return read


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


@pytest.mark.parametrize(
    ("text", "name", "runner"),
    [
        ("def test_a(): pass", "mine.py", "pytest"),
        ("class TestA:\n    def test_a(self): pass", "mine.py", "pytest"),
        ("def test_a(): pass\nprint()", "test_mine.py", "pytest"),
        (CASE, "mine.py", "pytest"),
        (f"{CASE}{MAIN}    unittest.main()", "mine.py", "pytest"),
        (f"def test_a(): pass\n{MAIN}    import pytest; pytest.main([__file__])", "m.py", "pytest"),
        ("if True:\n    def test_a(): pass\nprint()", "test_a.py", "pytest"),
        ("if True:\n    class Checks(Base):\n        def test_a(self): pass", "mine.py", "pytest"),
        ("from cases import *", "test_a.py", "pytest"),
        ("test_two = make(2)", "test_a.py", "pytest"),
        ("class TestTwo(Common): n = 2", "mine.py", "pytest"),
        (f"def test_a(): pass\n{MAIN}    train.main()", "mine.py", "pytest"),
        (f"class Run(object):\n    def test(self): pass\n{MAIN}    print()", "mine.py", "python"),
        (f"def test_a(ours): pass\n{MAIN}    print()", "mine.py", "pytest"),
        ("def test_a(tmp_path): pass\nprint()", "mine.py", "pytest"),
        ("from unittest import mock\nexit(3)", "test_model.py", "python"),
        # pytest would trip over a launch at import.
        (f"{CASE}unittest.main()", "mine.py", "python"),
        ("def test(model): pass\ntest(1)", "test.py", "python"),
        ("from os import sep\nimport sys\nprint(sys.argv)", "test_model.py", "python"),
        ("import test\ntest.evaluate()", "main_test.py", "python"),
        ("def test_later(model): pass\nprint()", "train.py", "python"),
        ("class TestNet(Model):\n    def test_step(self): pass\nTestNet()", "mine.py", "python"),
    ],
)
def test_pytest_is_installed_only_for_a_file_that_may_hold_tests(read, text, name, runner):
    assert read(text, name).runner == runner


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("def main(): pass", "nothing calls `main`"),
        ("import os\nos.getcwd()\ndef helper(): pass\ndef train(): helper()", "`train`"),
        ("def size(): pass\nN = size()\ndef reproduce(): pass\nprint(N)", "`reproduce`"),
        ("async def check(): pass\ncheck()", "`check`"),
        ("def main(): pass\nif __name__ == 'main':\n    main()", "line 2 is never true"),
        (f"def main(): pass\n{MAIN}    pass", "`main`"),
        ('"""To do."""\nSIZE = 3', "does nothing"),
        ("import tensorflow", None),
        ("def unused(): pass\nassert len('a')", None),
        (f"def main(_): pass\n{MAIN}    tf.compat.v1.app.run()", None),
        ("import asyncio\nasync def main(): pass\nasyncio.run(main())", None),
        ("def train(): pass\n%time train()", None),
    ],
)
def test_a_file_that_calls_nothing_is_known_for_one(read, text, reason):
    found = read(text).idle
    assert found is None if reason is None else reason in found


def test_a_session_keeps_what_was_typed_on_the_lines_where_it_was(read):
    repro = read(
        """\
        Python 3.9.7 (default)
        >>> def f():
        ...     return 1
        ...
        >>>\xa0f()
        1
        >>>
        """
    )
    assert repro.runner == "prompt"
    assert repro.source.rstrip() == "\ndef f():\n    return 1\n\nf()"


def test_an_ipython_session_becomes_its_cells(read):
    repro = read("In [1]: for n in (1, 2):\n   ...:     print(n)\n1\n2\n\nIn [2]: n\nOut[2]: 2")
    assert repro.cells == ("for n in (1, 2):\n    print(n)", "n")
    assert read("\x1b[32mIn\xa0[1]:\x1b[0m x = 1\nIn [2]: print(x)\n1").cells == (
        "x = 1",
        "print(x)",
    )


def test_a_report_gives_its_code_and_its_installs_and_not_its_output(read):
    repro = read(
        """\
        Install it:
        ```console
        $ pip install -q tensorflow==2.15 'pandas<2'
        ```
        <details>
        ```shell
        import os
        ```
        </details>

        1. Then:
           ~~~Python
           [print(c) for c in os.sep]
           ~~~
        ```python
        Traceback (most recent call last):
        ValueError: boom
        ```
        ```
        tf.Tensor(1.0, shape=(), dtype=float32)
        ```
        """,
        "report.md",
    )
    lines = enumerate(repro.source.split("\n"), start=1)
    assert {n: line for n, line in lines if line} == {
        7: "import os",
        13: "[print(c) for c in os.sep]",
    }
    assert repro.installs == ("pandas<2",)


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("Words.\n```python\nx = (\n```", "r.md", r"r.md:3: syntax error"),
        ("Words.\n```\nimport os\nx = (\n```", "r.md", r"r.md:4: syntax error"),
        ("```\nimport os\n```\n```\nos.getcwd(\n```", "r.md", r"r.md:5: syntax error"),
        ("`net.py`:\n```py\nX = 1\n```\n```py\nimport net\n```", "r.md", "several files"),
        (notebook("1", "2").replace('"code"', '"Code"', 1), "n.ipynb", "cell 1 is of no known"),
        ("Only words.", "r.md", "has no Python code"),
        (">>> x = 1\n>>>y", "p.py", "lacks blank"),
        (notebook("!ls", "\nx = 1\ndef ("), "n.ipynb", "cell 2, line 3: syntax error"),
    ],
)
def test_code_that_cannot_be_read_is_never_left_out(read, text, name, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


@pytest.mark.parametrize(
    ("cell", "installs"),
    [
        ("!pip install -qU a \\\n  'b>=1' > /dev/null 2>&1", ["a", "b>=1"]),
        ("%pip\xa0install a  # why", ["a"]),
        ("pip install a", ["a"]),
        ("!{sys.executable} -m pip -q install a && pip3 install b", ["a", "b"]),
        ("#@title Set up\n%%capture\n!pip install -i https://mirror.invalid/simple a", ["a"]),
        ("%%bash\ncd /\npip install a", ["a"]),
        ("get_ipython().system('pip install a')", ["a"]),
        ("get_ipython().run_line_magic('pip', 'install a')", ["a"]),
        ("!pip install --upgrade pip tensorflow==2.9 keras==2.9 a", ["a"]),
        ("!pip install keras==3.1", ["keras==3.1"]),
        ("!pip uninstall -y a\n# !pip install b\nprint('pip install c')", []),
    ],
)
def test_pip_lines_become_requirements(read, cell, installs):
    assert list(read(notebook(cell), "n.ipynb").dependencies) == installs


@pytest.mark.parametrize("words", ["./cloned", "{package}", "-i $INDEX ours"])
def test_a_notebook_that_lacks_what_it_installs_cannot_pass(read, words):
    repro = read(notebook(f"!pip install {words}"), "n.ipynb")
    assert words.removeprefix("./") in repro.incomplete[0]
    assert not repro.dependencies


@pytest.mark.parametrize(
    "line",
    [
        "!pip install --index-url THERE ours",
        "%env PIP_INDEX_URL=THERE\n!pip install ours",
        "!pip config set global.index-url THERE\n!pip install ours",
    ],
)
def test_a_notebook_s_index_serves_only_the_commands_that_use_it(read, line):
    cell = f"!pip install pandas\n{line.replace('THERE', 'https://example.invalid/simple')}"
    sources = read(notebook(cell), "n.ipynb").sources
    assert [index.url for index in sources.indexes] == ["https://example.invalid/simple"]
    assert sources.replaces_usual_index
    assert (sources.declared, sources.public) == (("ours",), ("pandas",))


def test_a_notebook_that_chooses_its_index_in_python_installs_nothing(read):
    repro = read(notebook("os.environ['PIP_INDEX_URL'] = find()\n!pip install ours"), "n.ipynb")
    assert (repro.dependencies, repro.incomplete) == ((), ("ours is not installed",))


def test_a_catalogue_s_repro_needs_a_tool_only_if_python_would_check_less(read):
    assert read(notebook("print(1)"), "n.ipynb", "core").tools == ()
    assert read(notebook("%matplotlib inline\n%time f()"), "n.ipynb", "core").source == "f()\n"
    assert read(notebook("print(1)\n%timeit f()"), "n.ipynb", "core").tools == ("ipython",)
    assert read(f"{CASE}{MAIN}    unittest.main()", "a.py", "core").tools == ()
    assert read(CASE, "a.py", "core").tools == ("pytest",)


def test_a_requirements_file_is_read_as_pip_reads_it(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/base.txt").write_text("tensorflow==2.12\nkeras==2.12\nb ; os_name=='posix'")
    (tmp_path / "limits.txt").write_text("c<2\nunused<1")
    text = "#\r\na==1 \\\r\n  --hash=sha256:0\r\n-r more/base.txt\r\n-c limits.txt\r\nc\r\n-e ."
    (tmp_path / "r.txt").write_bytes(text.encode("utf-16"))
    (wanted := Wanted(tmp_path)).add_file(tmp_path / "r.txt")
    assert wanted.requirements == ["a==1", 'b; os_name == "posix"', "c", "c<2"]
    assert wanted.giving_way == ["tensorflow==2.12", "keras==2.12"]
    assert [source.location for source in wanted.sources.unnamed] == [str(tmp_path)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\nnumpy=1.2", r"r.txt:2: .*not a requirement"),
        ("-r r.txt", "includes itself"),
        ("-r gone.txt", "gone.txt: cannot be read"),
        ("-i https://${NOT_SET}@example.invalid/simple", "r.txt:1: the variable NOT_SET"),
    ],
)
def test_a_broken_requirements_file_is_refused_with_its_place(tmp_path, text, message):
    (tmp_path / "r.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        Wanted().add_file(tmp_path / "r.txt")
