"""Finding code that could damage the user's files once lines are cut from around it.

A cut can turn `rmtree(folder + "/old")` into `rmtree(folder)`.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tfrepro.features.reduce.edits import trees
from tfrepro.features.reduce.edits.writing import code_of

_LEAVES_THE_FOLDER = re.compile(
    r"^/|[\s=]/\w|~\w|(^|[\s/=])\.\.(/|$)"
    r"|\.(parents?|dirname|pardir|sep|anchor|chdir|getpwuid|prefix|executable|__file__|__path__)$"
)
_DESTROYS = re.compile(
    r"^subprocess\b|(^|\.)(rmtree|unlink|rmdir|removedirs|DeleteRecursively|get_ipython)$"
    r"|\b(os|shutil|gfile)\.(remove|rename\w*|replace|move|truncate|system|popen|exec\w+|spawn\w+)$"
)
# Landlock does not cover a file's mode, owner or times.
_ALTERS = re.compile(r"\b(l?chmod|l?chown|chgrp|utime|touch|copymode|copystat|setxattr)\b")


@dataclass(frozen=True)
class Hazard:
    """A piece of code, or a typed argument, that a cut could make dangerous."""

    place: str
    code: str


def find(scripts: dict[str, ast.Module], typed: Iterable[str], *, confined: bool) -> Hazard | None:
    """Find the first hazard that the trial is not protected from. `scripts` is keyed by name.

    A confined trial cannot write outside its folder, but can still change a file's mode or times.
    An unconfined one must neither delete anything nor have a path that leaves its folder.
    """
    pieces = [Hazard("the command", word) for word in typed]
    for name, tree in scripts.items():
        pieces += [Hazard(f"{name}:{line}", code) for line, code in _code(tree)]
    way_out = _first_matching(_LEAVES_THE_FOLDER, pieces)
    if confined:
        return _first_matching(_ALTERS, pieces) if way_out else None
    return _first_matching(_DESTROYS, pieces) or way_out


def _first_matching(pattern: re.Pattern[str], pieces: Iterable[Hazard]) -> Hazard | None:
    return next((piece for piece in pieces if pattern.search(piece.code)), None)


def _code(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Yield each text and each dotted name, with its line."""
    docstrings = {s.value for s in trees.statements(tree) if isinstance(s, ast.Expr)}
    for node in trees.walk(tree):
        if isinstance(node, ast.Constant) and node not in docstrings:
            yield node.lineno, str(node.value)
        elif isinstance(node, ast.Name | ast.Attribute):
            yield node.lineno, code_of(node)
        elif isinstance(node, trees.Import):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((node.lineno, module + alias.name) for alias in node.names)
