"""Telling whether a file that may hold tests is also a program.

pytest imports a file of tests, and so runs all of it but the main block. A file is a *program* if
its main block does more than start the tests, or if it reads its own command line.
"""

from __future__ import annotations

import ast
import re
from typing import Iterable, Iterator

_STARTS_OF_TESTS = (
    "unittest.main()",
    "unittest.main(verbosity=2)",
    "absltest.main()",
    "tf.test.main()",
    "tensorflow.test.main()",
    "pytest.main([__file__])",
    "sys.exit(pytest.main([__file__]))",
)
_READS_THE_COMMAND_LINE = re.compile(r"argv|parse_(known_)?args")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


def is_named_like_tests(name: str) -> bool:
    """Say whether a file has one of the names that files of tests usually have."""
    return bool(re.fullmatch(r"tests?(_.*)?\.py|.*_tests?\.py", name))


def is_program(tree: ast.Module) -> bool:
    """Say whether the file does work of its own, besides holding and starting tests."""
    if only_starts_tests(tree):
        # Only unittest calls this hook, which may add tests.
        return any(getattr(node, "name", "") == "load_tests" for node in tree.body)
    if any(_is_main_comparison(node) for node in ast.walk(tree)):
        return True
    for node in _run_on_import(tree.body):
        name = getattr(node, "id", "") or getattr(node, "attr", "")
        if _READS_THE_COMMAND_LINE.fullmatch(name):
            return True
    return False


def only_starts_tests(tree: ast.Module) -> bool:
    """Say whether the file's main block holds nothing but a call such as `unittest.main()`."""
    comparisons = [node for node in ast.walk(tree) if _is_main_comparison(node)]
    blocks = [node for node in tree.body if isinstance(node, ast.If) and [node.test] == comparisons]
    if not blocks or blocks[0].orelse:
        return False
    work = [node for node in blocks[0].body if not isinstance(node, (ast.Import, ast.ImportFrom))]
    starts = [ast.dump(ast.parse(text).body[0]) for text in _STARTS_OF_TESTS]
    return len(work) == 1 and ast.dump(work[0]) in starts


def _is_main_comparison(node: ast.AST) -> bool:
    if not isinstance(node, ast.Compare):
        return False
    # Compare dumps, because Python 3.7 has `ast.Str` where later versions have `ast.Constant`.
    written = ast.dump(node)
    return "id='__name__'" in written and "'__main__'" in written


def _run_on_import(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        if not isinstance(node, _DEFINITIONS):
            yield node
            yield from _run_on_import(ast.iter_child_nodes(node))
