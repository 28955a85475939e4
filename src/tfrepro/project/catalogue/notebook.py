"""Turning a Jupyter or Colab notebook into a script."""

import ast
import re
from pathlib import Path

from tfrepro.errors import InputError
from tfrepro.project import notebooks

_MAGIC = re.compile(r"(\s*)(?:[\w, ]+=\s*)?[!%]\s*[\w./]|(\s*)(?:\?+[\w.]+|[\w.]+\?+)\s*$")
_BARE_PIP = re.compile(r"(\s*)(?:pip3?|conda) +(?:un)?install\b")
_TIMED = re.compile(r"(\s*)%time\s+(.*)")
# These only wrap Python; other cell magics hand the cell to another language.
_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun")
# The kernel provides `display` without an import.
_DISPLAY = "display = print"


def to_script(path: Path) -> tuple[str, list[str]]:
    """The notebook's code, and the lines that were left out of it."""
    parts, left_out = [], []
    for number, cell in enumerate(notebooks.read_cells(path), start=1):
        code, dropped = _convert(cell.source if cell.cell_type == "code" else "")
        try:
            ast.parse(code)
        except SyntaxError as error:
            place = f"{path}: cell {number}, line {error.lineno}"
            raise InputError(f"{place}: syntax error: {error.msg}; mend the cell") from None
        parts.append(code.strip("\n"))
        left_out += dropped
    if not any(parts):
        raise InputError(f"{path}: the notebook has no Python code to run")
    if any(re.search(r"(?<![\w.])display\(", part) for part in parts):
        parts.insert(0, _DISPLAY)
    return "\n\n".join(filter(None, parts)) + "\n", left_out


def _convert(cell: str) -> tuple[str, list[str]]:
    lines = cell.replace("\r\n", "\n").strip("\n").split("\n")
    dropped = []
    if magic := re.match(r"%%(\w+)", lines[0]):
        if magic[1] not in _PYTHON_CELL_MAGICS:
            return "", [lines[0]]
        dropped.append(lines[0])
        lines[0] = ""
    # Only a line that the parser rejects is a magic: `% 2` may well continue an expression.
    while (index := _first_error(lines)) is not None:
        line = lines[index]
        if timed := _TIMED.match(line):
            lines[index] = timed[1] + timed[2]
            dropped.append("%time")
        elif _MAGIC.match(line) or _BARE_PIP.match(line):
            dropped.append(line.strip())
            indent = line[: len(line) - len(line.lstrip())]
            lines[index] = f"{indent}pass" if indent else ""
            while line.endswith("\\") and index + 1 < len(lines):
                index += 1
                line, lines[index] = lines[index], ""
        else:
            break
    return "\n".join(lines), dropped


def _first_error(lines: list[str]) -> int | None:
    try:
        ast.parse("\n".join(lines))
    except SyntaxError as error:
        return min(error.lineno or 1, len(lines)) - 1
    return None
