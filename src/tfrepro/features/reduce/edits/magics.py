"""Turning a notebook's cells into one script, with as few of IPython's own lines as can be."""

import ast
import re
from collections.abc import Sequence

from tfrepro.features.reduce.edits import naming, trees

_COMMAND_WITHOUT_EFFECT = re.compile(r"\s*(pip3? install\b|nvidia-smi\b|echo\b[^;&|>]*$)")
_ONLY_WRAP = ("time", "timeit", "capture", "prun")
_CHANGE_NOTHING = ("pip", "conda", "matplotlib", "tensorflow_version", "load_ext", "autoreload")


def as_script(cells: Sequence[str]) -> tuple[ast.Module, dict[str, str]]:
    """Join the cells. A `%%writefile x.py` cell is left out, and returned as a module by path."""
    modules: dict[str, str] = {}
    body = []
    for cell in cells:
        body += _parse(cell, modules)
    return ast.Module(body, []), modules


def needs_ipython(tree: ast.Module) -> bool:
    """Say whether only IPython can run a script."""
    waits = any(
        isinstance(n, ast.Await | ast.AsyncFor | ast.AsyncWith) for n in trees.in_scope(tree.body)
    )
    return waits or "get_ipython" in naming.reads(tree)


def _parse(cell: str, modules: dict[str, str]) -> list[ast.stmt]:
    from IPython.core.inputtransformer2 import TransformerManager  # Slow to import.

    tree = ast.parse(TransformerManager().transform_cell(cell))
    plain = ((node, _as_plain_python(node, modules)) for node in trees.statements(tree))
    return trees.rewrite(tree, {node: new for node, new in plain if new is not None}).body


def _as_plain_python(node: ast.stmt, modules: dict[str, str]) -> list[ast.stmt] | None:
    """Translate a magic or a shell line. Return None to leave the statement as it is."""
    if not (trees.called(node).startswith("get_ipython().") and isinstance(node, ast.Expr)):
        return None
    assert isinstance(node.value, ast.Call)
    try:
        match [str(each.value) for each in node.value.args if isinstance(each, ast.Constant)]:
            case [magic, *_, code] if magic in _ONLY_WRAP:
                return _parse(re.sub(r"^(-[nr] ?\d+ +)+", "", code), modules)
            case [magic, _] if magic in _CHANGE_NOTHING:
                return []
            case [command] if _COMMAND_WITHOUT_EFFECT.match(command):
                return []
            case ["env", line] if found := re.fullmatch(r"(\w+)[= ]\s*([^${]*)", line):
                return ast.parse(f"import os; os.environ[{found[1]!r}] = {found[2]!r}").body
            case ["writefile", path, code] if re.fullmatch(r"[\w/]+\.py", path):
                modules[path] = code
                return []
    except SyntaxError:
        pass
    return None
