"""Reading cells that IPython will run."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfrepro.errors import InputError
from tfrepro.project import notebooks
from tfrepro.project.catalogue.code import Code, parse, try_parse
from tfrepro.project.catalogue.installs import with_installs
from tfrepro.worker.notebook import MAY_RAISE
from tfrepro.worker.protocol import Runner

# Jupyter takes these without their `%`.
_BARE_MAGIC = re.compile(r"^( *)(?=(?:pip3?|conda) +\w|\A(?:cd|ls|cat|mkdir|rm) +[^=\n]+\Z)", re.M)
_SHELL_LINE = re.compile(r"^[ \t]*(?:[!%]+|get_ipython\(\)\.\w+\()(.*)", re.MULTILINE)
_WRAPS_PYTHON = re.compile(r"%%(time|timeit|capture|prun|(writefile|file) .*\.py)\b.*\n")
# Shell lines and magics that can be dropped: once the packages are installed, they have no effect.
_DROPPABLE = r"(pip3? +install|matplotlib|tensorflow_version|echo|nvidia-smi)\b[^;&|>\n]*"
# The kernel provides `display` without an import.
_DISPLAY = "display = print"


def read_notebook(path: Path) -> Code:
    """Read a Jupyter or Colab notebook. Raises `InputError`."""
    cells, may_raise = [], []
    for number, cell in enumerate(notebooks.read_cells(path), start=1):
        if cell.cell_type == "code":
            place = f"{path}: cell {number}, line "
            cells.append((place, cell.source))
            tags = cell.metadata.get("tags") if isinstance(cell.metadata, dict) else None
            if isinstance(tags, list) and "raises-exception" in tags:
                may_raise.append(place)
    return of_cells(cells, path, may_raise)


def of_cells(located: Sequence[tuple[str, str]], path: Path, may_raise: Sequence[str] = ()) -> Code:
    """Read cells. Each comes with its location for errors, such as `a.ipynb: cell 3, line `.

    The notebook goes on after an exception in the cells whose locations are in `may_raise`.
    """
    cells: list[str] = []
    body: list[ast.stmt] = []
    for place, text in located:
        cell = text.replace("\r\n", "\n").strip("\n")
        if not cell.strip():
            continue
        lines_above = text[: text.index(cell[0])].count("\n")
        tree = try_parse(cell)
        if not tree:
            cell = _as_standard_ipython(cell)
        try:
            body += (tree or _parse_ipython(cell, place, lines_above)).body
        except InputError:
            # Such a cell may be there to show a syntax error.
            if place not in may_raise:
                raise
        cells.append(f"{MAY_RAISE}{cell}" if place in may_raise else cell)
    if not body:
        raise InputError(f"{path}: the notebook has no Python code to run")
    plain = _as_script(cells)
    source = plain or "\n\n".join(cells) + "\n"
    tree = parse(plain, f"{path}:") if plain else ast.Module(body, [])
    code = Code(source, tree, Runner.IPYTHON, tuple(cells), is_python=bool(plain))
    commands: list[str] = []
    for cell in cells:
        commands += shell_lines(cell)
    return with_installs(code, commands, path)


def parse_cell(text: str, place: str) -> ast.Module:
    """Parse one cell, keeping the numbers of its lines. Raises `InputError`."""
    text = re.sub(r"(?m)^( *)%time +", r"\1", text.replace("\r\n", "\n").rstrip())
    if tree := try_parse(text):
        return tree
    cell = _as_standard_ipython(re.sub(r"\A\s*\n", "", text))
    return _parse_ipython(cell, place, text.count("\n") - cell.count("\n"))


def shell_lines(cell: str) -> Iterator[str]:
    """Yield the lines of a cell that are for a shell or a magic, without their `!` or `%`."""
    cell = cell.removeprefix(MAY_RAISE).replace("\\\n", " ")
    if re.match(r"%%(script +)?(bash|sh|shell)\b", cell):
        yield from cell.split("\n")[1:]
    elif not cell.startswith(("%%writefile", "%%file")):
        for line in _SHELL_LINE.finditer(cell):
            yield line[1].rstrip("'\")") if "get_ipython" in line[0] else line[1]


def _as_standard_ipython(cell: str) -> str:
    # Colab allows comments, such as a title, above a cell magic, and has `%%shell`.
    cell = re.sub(r"\A(?:[ \t]*(?:#.*)?\n)+(?=%%)", "", cell.replace("\xa0", " "))
    if cell.startswith("%%"):
        return re.sub(r"\A%%shell\b", "%%bash", cell)
    return _BARE_MAGIC.sub(r"\1%", cell).replace("%pip3 ", "%pip ")


def _parse_ipython(cell: str, place: str, lines_above: int) -> ast.Module:
    from IPython.core.inputtransformer2 import TransformerManager  # Slow to import.

    transform = TransformerManager().transform_cell
    tree = parse("\n" * lines_above + transform(cell), place)
    wrapped = _WRAPS_PYTHON.match(cell)
    # The body of `%%time` and the like is Python, whose imports and paths must be seen too.
    inner = None
    if wrapped:
        body = cell[wrapped.end() :].lstrip("\n")
        above = lines_above + cell.count("\n") - body.count("\n")
        inner = try_parse("\n" * above + transform(body))
    return ast.Module([*(inner.body if inner else ()), *tree.body], [])


def _as_script(cells: Sequence[str]) -> str | None:
    """Write the cells as a script for plain `python`, or return None if they need IPython."""
    parts = [
        cell if try_parse(cell) else _without_droppable_lines(cell).strip("\n") for cell in cells
    ]
    if any(re.search(r"(?<![\w.])display\(", part) for part in parts):
        parts.insert(0, _DISPLAY)
    source = "\n\n".join(part for part in parts if part) + "\n"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            has_code = ast.parse(source).body and compile(source, "", "exec", dont_inherit=True)
    except SyntaxError:
        return None
    return source if has_code and "get_ipython" not in source else None


def _without_droppable_lines(cell: str) -> str:
    if re.fullmatch(rf"%%bash(\n{_DROPPABLE})*", cell):
        return ""
    cell = re.sub(r"(?m)\A%%time$|^( *)%time +", r"\1", cell)

    def replacement(line: re.Match[str]) -> str:
        # An indented line may be the only one of its block.
        indent = line[1]
        return f"{indent}pass" if indent else ""

    return re.sub(rf"(?m)^( *)[!%] ?{_DROPPABLE}$", replacement, cell)


def has_ipython_syntax(lines: Sequence[str]) -> bool:
    """Say whether some line is a magic or a shell line."""
    return any(re.match(r"\s*(\w+ *= *)?[!%]+ ?[\w./{]|pip3? install ", line) for line in lines)
