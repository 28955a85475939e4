"""The paths that a script's source seems to name. Whether they exist is not looked at here."""

import ast
import re
from collections.abc import Iterator

MAX_CLIMB = 4
_JOINS = re.compile(r"(.*\.)?(Path|joinpath|path\.join)|join")
# Text in these places is a label or a message, however much it looks like a folder's name.
_NOT_PATHS = ("name", "mode", "split", "subset", "help", "label", "monitor", "dest", "desc")


def paths_in(tree: ast.AST) -> set[str]:
    """Collect the text that may be a path, with `*` for what is filled in as the script runs."""
    found = {re.sub(r"%\d*[sd]|\{[^{}]*\}", "*", text) for text in _texts(tree)}
    return {text for text in found if 0 < len(text) < 256 and "\n" not in text}


def paths_in_settings(text: str) -> set[str]:
    """Collect the values in a file of settings, in whatever format, that may be paths."""
    pairs = re.findall(r"""(\w*)["']? *[:=] *["']?([\w./*-]+)""", text)
    is_about_a_path = re.compile(r"dir|path|file|folder|root|data", re.IGNORECASE).search
    return {value for key, value in pairs if re.search("[./]", value) or is_about_a_path(key)}


def climb(source: str, paths: set[str]) -> int:
    """Guess how many folders above its own a script may reach. Too many does no harm."""
    by_dots = max((path.split("/").count("..") for path in paths), default=0)
    by_calls = len(re.findall(r"\.parent\b|dirname\(|\bpardir\b", source))
    by_calls += sum(int(n) + 1 for n in re.findall(r"\.parents\[(\d+)\]", source))
    # From `__file__`, the first step only reaches the script's own folder.
    return min(by_dots + max(0, by_calls - ("__file__" in source)), MAX_CLIMB)


def _texts(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.JoinedStr():
            yield _filled(node)
        case ast.Expr(ast.Constant()) | ast.Compare():
            pass
        case ast.keyword(name) if name in _NOT_PATHS:
            pass
        case ast.Subscript(value):
            yield from _texts(value)
        case ast.Dict(_, values):
            yield from (text for value in values for text in _texts(value))
        case ast.Call(ast.Name("print"), arguments):
            others = (a for a in arguments if not isinstance(a, ast.Constant | ast.JoinedStr))
            yield from (text for argument in others for text in _texts(argument))
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), arguments):
            words = " ".join(text for argument in arguments for text in _texts(argument))
            yield from (
                word for word in re.split(r"[\s'\"=(),]+", words) if re.search("[./]", word)
            )
        case ast.expr() if len(parts := _parts(node)) > 1:
            # `join("data", "a.csv")` names one file, not the whole of `data`.
            known = [
                _filled(p) if isinstance(p, ast.Constant | ast.JoinedStr) else "\0" for p in parts
            ]
            yield from (piece.strip("/") for piece in "/".join(known).split("\0"))
            others = (part for part, text in zip(parts, known, strict=True) if text == "\0")
            yield from (text for part in others for text in _texts(part))
        case _:
            yield from (text for child in ast.iter_child_nodes(node) for text in _texts(child))


def _parts(node: ast.expr) -> list[ast.expr]:
    """The pieces that a path is joined from; for anything else, the node itself."""
    match node:
        case ast.BinOp(left, ast.Div(), right):
            return [*_parts(left), right]
        case ast.Call(function, [_, *_] as arguments) if _JOINS.fullmatch(ast.unparse(function)):
            return list(arguments)
    return [node]


def _filled(node: ast.Constant | ast.JoinedStr) -> str:
    pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
    text = "".join(str(p.value) if isinstance(p, ast.Constant) else "*" for p in pieces)
    # What follows an unknown start is looked for beside the script, and matches nothing else.
    return text.lstrip("*/") if isinstance(node, ast.JoinedStr) else text
