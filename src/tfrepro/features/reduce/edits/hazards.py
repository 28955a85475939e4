"""What in a script could reach the user's files once lines are cut from it."""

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
    """A piece of a file, or a word that was typed, that a cut could turn on the user's files."""

    place: str
    code: str


def find(scripts: dict[str, ast.Module], typed: Iterable[str], *, confined: bool) -> Hazard | None:
    """Find the first hazard in some scripts, by name, that a trial's confinement does not meet."""
    pieces = [Hazard("the command", word) for word in typed]
    pieces += [Hazard(f"{name}:{n}", code) for name, t in scripts.items() for n, code in _code(t)]
    ways_out = [piece for piece in pieces if _LEAVES_THE_FOLDER.search(piece.code)]
    if confined:
        return next((piece for piece in pieces if ways_out and _ALTERS.search(piece.code)), None)
    return next((piece for piece in pieces if _DESTROYS.search(piece.code)), None) or next(
        iter(ways_out), None
    )


def _code(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Yield each text and each dotted name, with its line."""
    remarks = {s.value for s in trees.statements(tree) if isinstance(s, ast.Expr)}
    for node in trees.walk(tree):
        if isinstance(node, ast.Constant) and node not in remarks:
            yield node.lineno, str(node.value)
        elif isinstance(node, ast.Name | ast.Attribute):
            yield node.lineno, code_of(node)
        elif isinstance(node, trees.Import):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((node.lineno, module + alias.name) for alias in node.names)
