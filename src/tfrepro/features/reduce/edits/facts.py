"""What one traced run has shown about a script."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tfrepro.features.reduce.edits import trees
from tfrepro.features.reduce.edits.neutral import StandIns
from tfrepro.features.reduce.edits.trees import Origin, origin
from tfrepro.worker.protocol import Traced

Values = Mapping[tuple[int, str], str]


@dataclass(frozen=True)
class Facts:
    """Facts about the traced script. They hold for its copies, whose nodes keep their lines."""

    executed: frozenset[int] = frozenset()
    # Code for the one value that a setting or an assigned name had, by line and name.
    values: Values = field(default_factory=dict)
    # Code for a neutral stand-in, where that value may be private and so is not in `values`.
    stand_ins: Values = field(default_factory=dict)
    # The statements that were running when it failed, the innermost last.
    failing: tuple[Origin, ...] = ()
    # If the script finds the failure itself: its check, and the conditions on the way there.
    check: tuple[Origin, ...] = ()
    # Every name in the original script, as opposed to the names that edits have made up.
    names: frozenset[str] = frozenset()

    def has_run(self, node: ast.stmt) -> bool:
        """Say whether any line of a statement ran."""
        _, first, _, last, _ = origin(node)
        return not self.executed.isdisjoint(range(first, last + 1))


def values_in(trace: Sequence[Traced], neutral: StandIns) -> tuple[Values, Values]:
    """Sort the values that did not vary into those that may be written, and stand-ins."""
    seen: dict[tuple[int, str], set[str]] = defaultdict(set)
    for each in trace:
        if each.name:
            seen[each.line, each.name].add(each.value)
    values, stand_ins = {}, {}
    for key, (code, *others) in seen.items():
        if code and not others and not re.search(r"\b(inf|nan)\b", code):
            harmless = neutral.for_code(code)
            if harmless == code:
                values[key] = code
            else:
                stand_ins[key] = harmless
    return values, stand_ins


def statements_at(tree: ast.Module, source: str, lines: Sequence[int]) -> list[ast.stmt]:
    """Find the innermost statements of `tree` on these lines of `source`, which is its code."""
    pairs = list(zip(trees.statements(ast.parse(source)), trees.statements(tree), strict=True))
    found = []
    for line in lines:
        enclosing = [node for written, node in pairs if line in _lines(written)]
        if enclosing:
            found.append(enclosing[-1])
    return found


def subjects(tree: ast.Module) -> set[str]:
    """Collect the script's words that an error may be about, such as `"mse"` or `save_format`.

    Names that the author chose, for functions, classes and layers, are left out: a cut may remove
    them without changing the error.
    """
    nodes = list(ast.walk(tree))
    given = {node.name for node in nodes if isinstance(node, trees.Definition)}
    for node in nodes:
        if isinstance(node, ast.keyword) and node.arg == "name":
            given |= set(_words(node.value))
    return {word for node in nodes for word in _words(node)} - given


def _words(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Constant(str(word)) | ast.Attribute(attr=word) | ast.keyword(arg=str(word)):
            yield word
        case ast.alias(word) | ast.ImportFrom(module=str(word)):
            yield word


def _lines(node: ast.stmt) -> range:
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return range(first, (node.end_lineno or first) + 1)
