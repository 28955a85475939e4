"""What `reduce` writes can be read by the oldest Python that a trial may have."""

import ast
import subprocess
import sys

import pytest

from tfrepro.features.reduce.edits import trees
from tfrepro.features.reduce.edits.writing import code_of

NAMES = {"row": {"n": 1.5, "it's": 2}, "index": (0,), "table": {(0, 1): 3}, "width": 6}
# An `X` stands for the text that an edit has moved into the expression.
EXPRESSIONS = [
    "f\"{row['n']}\"",
    'f"it\'s {row[\'n\']!r:>{width}} \\"so\\" {{a}}\\n"',
    "f'''{row[\"it's\"]:{width}.1f} {width}'''",
    "f'''{f\"{row['n']}\"}'''",
    "f'{ {1: 2}[1]} {(lambda: 1)()} {(lambda: 1) and 2} {width != 1}'",
    "f'{X} and {X!r:{width}}'",
    "f''",
    "table[(*index, 1)]",
]


def with_a_text(code):
    tree = ast.parse(code, mode="eval")
    places = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == "X"]
    return trees.rewrite(tree, {node: ast.Constant("a\nb") for node in places})


@pytest.mark.parametrize("code", EXPRESSIONS)
def test_the_meaning_is_kept(code):
    assert eval(code_of(with_a_text(code)), {**NAMES}) == eval(code, {**NAMES, "X": "a\nb"})


def test_no_syntax_is_newer_than_python_3_7(processes):
    written = "".join(f"print({code_of(with_a_text(code))})\n" for code in EXPRESSIONS)
    # Ruff knows each Python's syntax, which `ast.parse` does not for f-strings.
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=E9"]
    done = subprocess.run(
        [*command, "--target-version=py37", "-"], input=written, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
