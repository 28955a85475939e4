"""What a repro must have to belong in a published catalogue, as far as reading can tell."""

import ast
import re
from collections.abc import Iterator

from tfrepro.formats import package_name
from tfrepro.project.catalogue.forking import imported_modules
from tfrepro.project.catalogue.metadata import Signature
from tfrepro.project.catalogue.repro import Repro

# The aim is about 40; a repro with several remedies needs some room beyond it.
MAX_CODE_LINES = 50
_NETWORK_MODULES = {"requests", "urllib", "urllib3", "http", "socket", "tensorflow_datasets"}
_UNRELATED_ERRORS = (
    "name 'typo' is not defined",
    "'NoneType' object has no attribute 'typo'",
    "No module named 'typo'",
    "typo() got an unexpected keyword argument 'typo'",
    "list index out of range",
)
_GUARD = "if __name__ == '__main__':\n    reproduce()"


def problems(repro: Repro) -> Iterator[str]:
    """Yield a message for each rule of the catalogue that the repro breaks."""
    if repro.is_plain or not repro.entry:
        yield "needs a [tool.tfrepro] block and a `reproduce` function; see `tfrepro new`"
        return
    settings, tree = repro.settings, repro.tree
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", repro.id):
        yield "name the file in lower case, with underscores"
    if "TODO" in repro.source:
        yield "still has a TODO"
    if not settings.source:
        yield "cite the public report in `source`"
    if not settings.upstream:
        yield "say in `upstream` whether it is a bug, intended or a usage trap"
    if not repro.cause:
        yield "explain the cause in the module's docstring"
    if "tensorflow" not in map(package_name, repro.dependencies):
        yield "list tensorflow in `dependencies`, so that `uv run` works"
    if bool(repro.workarounds) == bool(settings.no_workaround):
        yield "give either a workaround, or `no-workaround` saying that none is known"
    for name in (name for name, advice in repro.workarounds.items() if not advice):
        yield f"give `{name}` a docstring: it is the advice"
    for signature in filter(_is_too_wide, repro.signatures):
        yield f"another error could satisfy the signature {signature.pattern!r}; narrow `match`"
    if forbidden := imported_modules(tree) & {"tfrepro", *_NETWORK_MODULES} or repro.helpers:
        yield f"must stand alone and offline, but imports {min(forbidden)}"
    if ast.unparse(tree.body[-1]) != _GUARD:
        yield "end with a `__main__` guard that only calls `reproduce()`"
    if (lines := _code_lines(repro.source, tree)) > MAX_CODE_LINES:
        yield f"has {lines} lines of code; cut it to about 40"


def _is_too_wide(signature: Signature) -> bool:
    if signature.pattern is None:
        return signature.kind == "exception"
    return any(re.search(signature.pattern, error) for error in _UNRELATED_ERRORS)


def _code_lines(source: str, tree: ast.Module) -> int:
    in_docstrings = {
        line
        for node in ast.walk(tree)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    }
    lines = enumerate(map(str.strip, source.split("\n")), start=1)
    return sum(1 for n, line in lines if line and line[0] != "#" and n not in in_docstrings)
