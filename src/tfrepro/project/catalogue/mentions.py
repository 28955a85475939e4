"""The paths that a script's source seems to name. Whether they exist is not looked at here."""

import ast
import re
from collections.abc import Iterable, Iterator

MAX_LEVELS_UP = 4
_JOINS = re.compile(r"(.*\.)?(Path|joinpath|path\.join)|join")
# Text in these places is a label or a message, however much it looks like a folder's name.
_NOT_PATHS = ("name", "mode", "split", "subset", "help", "label", "monitor", "dest", "desc")


def paths_in(tree: ast.AST) -> set[str]:
    """Collect the strings that may be paths. A placeholder becomes `*`: `run_%d` gives `run_*`."""
    found = {re.sub(r"%\d*[sd]|\{[^{}]*\}", "*", text) for text in _texts(tree)}
    return {text for text in found if 0 < len(text) < 256 and "\n" not in text}


def paths_in_settings(text: str) -> set[str]:
    """Collect the values in a file of settings, in whatever format, that may be paths."""
    pairs = re.findall(r"""(\w*)["']? *[:=] *["']?([\w./*-]+)""", text)
    is_about_a_path = re.compile(r"dir|path|file|folder|root|data", re.IGNORECASE).search
    return {value for key, value in pairs if re.search("[./]", value) or is_about_a_path(key)}


def levels_up(source: str, paths: set[str]) -> int:
    """Guess how many folders above its own a script may reach. Too many does no harm."""
    by_dots = max((path.split("/").count("..") for path in paths), default=0)
    by_calls = len(re.findall(r"\.parent\b|dirname\(|\bpardir\b", source))
    by_calls += sum(int(n) + 1 for n in re.findall(r"\.parents\[(\d+)\]", source))
    # From `__file__`, the first step only reaches the script's own folder.
    if by_calls and "__file__" in source:
        by_calls -= 1
    return min(by_dots + by_calls, MAX_LEVELS_UP)


def _texts(node: ast.AST) -> Iterator[str]:
    """Yield the strings below a node, without docstrings, keys, labels and printed messages."""
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.JoinedStr():
            yield _as_glob(node)
        case ast.Expr(ast.Constant()) | ast.Compare():
            pass
        case ast.keyword(name) if name in _NOT_PATHS:
            pass
        case ast.Subscript(value):
            yield from _texts(value)
        case ast.Dict(_, values):
            yield from _texts_in_all(values)
        case ast.Call(ast.Name("print"), arguments):
            for argument in arguments:
                if not isinstance(argument, ast.Constant | ast.JoinedStr):
                    yield from _texts(argument)
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), arguments):
            shell_line = " ".join(_texts_in_all(arguments))
            for word in re.split(r"[\s'\"=(),]+", shell_line):
                if "." in word or "/" in word:
                    yield word
        case ast.expr() if len(parts := _parts(node)) > 1:
            yield from _joined_texts(parts)
        case _:
            yield from _texts_in_all(ast.iter_child_nodes(node))


def _texts_in_all(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        yield from _texts(node)


def _joined_texts(parts: list[ast.expr]) -> Iterator[str]:
    """Join the adjacent strings of a path: `join("data", "a.csv")` names a file, not all `data`."""
    adjacent: list[str] = []
    for part in parts:
        if isinstance(part, ast.Constant | ast.JoinedStr):
            adjacent.append(_as_glob(part))
        else:
            yield "/".join(adjacent).strip("/")
            adjacent = []
            yield from _texts(part)
    yield "/".join(adjacent).strip("/")


def _parts(node: ast.expr) -> list[ast.expr]:
    """The pieces that a path is joined from; for anything else, the node itself."""
    match node:
        case ast.BinOp(left, ast.Div(), right):
            return [*_parts(left), right]
        case ast.Call(function, [_, *_] as arguments) if _JOINS.fullmatch(ast.unparse(function)):
            return list(arguments)
    return [node]


def _as_glob(node: ast.Constant | ast.JoinedStr) -> str:
    """Write a string with `*` for each field of an f-string."""
    if isinstance(node, ast.Constant):
        return str(node.value)
    pieces = [str(part.value) if isinstance(part, ast.Constant) else "*" for part in node.values]
    # In `f"{root}/data.csv"` the start is unknown, so look for the rest beside the script.
    return "".join(pieces).lstrip("*/")
