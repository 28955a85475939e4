"""Reading code as it is pasted into reports: prompts with their output, and Markdown."""

import ast
import re
from dataclasses import replace
from pathlib import Path

from tfrepro.errors import InputError
from tfrepro.project.catalogue import notebook
from tfrepro.project.catalogue.code import Code, parse, try_parse
from tfrepro.project.catalogue.forking import imported_modules
from tfrepro.project.catalogue.helpers import ALWAYS_INSTALLED
from tfrepro.project.catalogue.installs import with_installs
from tfrepro.worker.output import as_shown
from tfrepro.worker.protocol import Runner

_PROMPT = re.compile(r"^[ \t]*>>> ", re.MULTILINE)
_IPYTHON_PROMPT = re.compile(r"^ *(In \[[\d ]*\]|\.{3,}): ?(.*)", re.MULTILINE)
_PYTHON_TAG = re.compile(r"\{?\.?(i?py(thon)?\d?|pycon)\b", re.IGNORECASE)
_OUTPUT = re.compile(
    r"\s*(Traceback \(|File \"|[\w.]*(Error|Exception|Warning)\b[: ]|-{5}|WARNING|ERROR|INFO"
    r"|\d|Epoch \d|Model: |tf\.Tensor\(|array\(|[<\[{]|\(\d|\(None)"
)
_CODE = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef | ast.Call


def read_text(text: str, path: Path) -> Code:
    """Read a script that may have prompts or IPython's syntax in it. Raises `InputError`."""
    tree = try_parse(text)
    if tree and not (_has_prompts(text) or re.search(r"^get_ipython\(\)\.", text, re.MULTILINE)):
        return Code(text, tree)
    text = as_shown(text).replace("\xa0", " ")
    if not tree and re.search(r"^ *(```|~~~)", text, re.MULTILINE):
        return read_markdown(text, path)
    return _of_blocks({0: text}, path)


def read_markdown(text: str, path: Path) -> Code:
    """Read the code blocks of a Markdown file, in order. Raises `InputError`."""
    from markdown_it import MarkdownIt  # Slow to import.

    blocks, commands, notices, incomplete = {}, [], [], []
    # With HTML on, a block that directly follows `<details>` would be hidden.
    for token in MarkdownIt(options_update={"html": False}).parse(text):
        if token.type in ("fence", "code_block") and token.map and token.content.strip():
            line = token.map[0]
            if token.type == "fence":
                line += 1  # The content starts below the backticks.
            block = token.content.replace("\xa0", " ")
            if _is_code(block, token.info.strip()):
                blocks[line] = block
            else:
                for command in block.replace("\\\n", " ").split("\n"):
                    if re.match(r"[\s$!%]*(python\S* -m |uv )?pip", command):
                        commands.append(command)
                notices.append(f"{path.name}:{line + 1}: this block is not Python, and is not run")
                if re.search(r"^[\s$]*python\S* -(c|m (?!pip|venv))", block, re.MULTILINE):
                    incomplete.append(f"the command at line {line + 1} is not run")
    if not blocks:
        raise InputError(f"{path}: has no Python code; put it in a ```python block")
    code = _of_blocks(blocks, path)
    for module in sorted(imported_modules(code.tree) - set(ALWAYS_INSTALLED)):
        is_labelled = re.search(rf"(?m)^[\W ]*(\w+:? )?\W*{module}\.py\W*$", text)
        if is_labelled and not path.with_name(f"{module}.py").exists():
            problem = f"{path}: its blocks are several files, {module}.py among them"
            raise InputError(problem, "save each under its name, and run the main one")
    code = replace(
        code, notices=(*notices, *code.notices), incomplete=(*incomplete, *code.incomplete)
    )
    return with_installs(code, commands, path)


def _is_code(block: str, tag: str) -> bool:
    """Guess whether a Markdown block is Python to run, as opposed to output or shell commands."""
    if _has_prompts(block):
        return True
    tree = try_parse(block)
    if _OUTPUT.match(block) and (not tree or all(map(_is_printed, tree.body))):
        return False
    if _PYTHON_TAG.match(tag):
        return True
    # TensorFlow's issue template tags the block for the user's code as `shell`.
    if tag.lower() not in ("", "shell", "bash", "sh", "console", "text", "txt"):
        return False
    if tree:
        return " = " in block or any(isinstance(node, _CODE) for node in ast.walk(tree))
    return bool(re.search(r"\A[\w.]+(\(| = )|^(import \w|from [\w.]+ import )", block, re.M))


def _is_printed(statement: ast.stmt) -> bool:
    """Say whether this is output that happens to parse, like `[0.1, nan]` or `KeyError: 'x'`."""
    if not isinstance(statement, ast.Expr):
        return isinstance(statement, ast.AnnAssign)
    names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    is_an_array = ast.unparse(statement).startswith(("tf.Tensor(", "array("))
    return is_an_array or names <= {"nan", "inf"}


def _has_prompts(text: str) -> bool:
    """Say whether the text is a transcript with `>>>` or `In [1]:` prompts."""
    # `In [1]: x = 1` happens to be valid Python, so text that starts that way is not parsed.
    if re.match(r"(\s|#.*\n)*In\s\[\d+\]:", text):
        return True
    has_prompt = _PROMPT.search(text) or re.search(r"^ *In \[[\d ]*\]:", text, re.MULTILINE)
    # In valid Python, a prompt can only be part of a string, such as a doctest.
    return bool(has_prompt) and not try_parse(text)


def _of_blocks(blocks: dict[int, str], path: Path) -> Code:
    """Join blocks, given by the number of lines above each, so that every line keeps its number."""
    source = ""
    runner = Runner.PYTHON
    cells = {}
    was_ipython = False
    for above, block in blocks.items():
        if not _has_prompts(block):
            parts = {above: block}
        elif _PROMPT.search(block):
            parts, runner = {above: _typed_at_the_prompt(block, above, path)}, Runner.PROMPT
        else:
            parts, was_ipython = _typed_into_ipython(block, above), True
        for start, part in parts.items():
            source += "\n" * (start - source.count("\n")) + part
            cells[start] = part
    tree = try_parse(source)
    has_magics = not tree and notebook.has_ipython_syntax(source.split("\n"))
    if was_ipython or has_magics or re.search(r"^(get_ipython\(|await )", source, re.MULTILINE):
        return notebook.of_cells([(f"{path}:", "\n" * n + c) for n, c in cells.items()], path)
    return Code(source, tree or parse(source, f"{path}:"), runner)


def _typed_at_the_prompt(text: str, above: int, path: Path) -> str:
    import doctest  # Slow to import.

    # Comments stay, for they may hold the script's metadata.
    lines = [line if line.startswith("#") else "" for line in text.split("\n")]
    try:
        examples = doctest.DocTestParser().get_examples("\n" * above + text, path.name)
    except ValueError as error:
        raise InputError(f"{path}: {error}", "fix it and run again") from None
    for example in examples:
        typed, start = example.source.splitlines(), example.lineno - above
        lines[start : start + len(typed)] = typed
    return "\n".join(lines)


def _typed_into_ipython(text: str, above: int) -> dict[int, str]:
    cells: dict[int, str] = {}
    start = above
    for number, line in enumerate(text.split("\n"), start=above):
        if typed := _IPYTHON_PROMPT.match(line):
            if typed[1].startswith("In"):
                start = number
            cells[start] = f"{cells.get(start, '')}{typed[2]}\n"
    return cells
