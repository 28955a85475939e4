"""Which edits may be tried on a script, given what is known of its failure."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tfrepro.features.reduce.edits import (
    checks,
    expressions,
    folding,
    inlining,
    naming,
    statements,
    trees,
)
from tfrepro.features.reduce.edits.facts import Facts
from tfrepro.features.reduce.edits.trees import Edit

# A kind of edit: it yields each such edit that a script allows.
Kind = Callable[[ast.Module, Facts], Iterator[Edit]]

# These write the same script in another way.
REWRITES = (
    inlining.helpers,
    inlining.formulas,
    expressions.unpacking,
    inlining.constants,
    folding.known_values,
    folding.known_lengths,
)
# These change nothing that the script computes.
_FAITHFUL = (
    statements.remarks,
    statements.dead_code,
    statements.unused_imports,
    statements.main_guard,
    statements.unused_results,
    *REWRITES,
    inlining.first_names,
    inlining.variables,
)


@dataclass(frozen=True)
class Rules:
    """What a search knows of the script, and what it must leave alone."""

    facts: Facts
    # Whether a release that passes will reject a cut that breaks the script's own check.
    has_good: bool
    # What the script seemed to lack from the start, such as the names of a star import.
    undefined: frozenset[str]

    def edits(self, kind: Kind, tree: ast.Module) -> Iterator[Edit]:
        """Yield the edits of a kind that leave the script's check, if it has one, its meaning."""
        edits = kind(tree, self.facts)
        if not self.facts.check or kind in _FAITHFUL:
            return edits
        if kind is expressions.settings:
            return edits if self.has_good else filter(_is_no_result, edits)
        if self.has_good:
            own = checks.with_measures(tree, self.facts)
            kept = {node for s in own for part in trees.header(s) for node in ast.walk(part)}
            return filter(kept.isdisjoint, edits)
        if kind is statements.untaken_branches:
            return (edit for edit in edits if all(map(_is_decided, edit)))
        if kind in (statements.any_statement, statements.reports):
            return filter(checks.computation(tree, self.facts).isdisjoint, edits)
        return iter(())


def _is_no_result(edit: Edit) -> bool:
    """A truth value or a fraction in a plain object may be the very thing that is checked."""
    return all(
        naming.root(old).lower() in ("args", "flags")
        or not (isinstance(new, ast.Constant) and isinstance(new.value, bool | float))
        for old, new in edit.items()
    )


def _is_decided(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and not naming.reads(node.test)
