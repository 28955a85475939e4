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
    neutral,
    statements,
    trees,
)
from tfrepro.features.reduce.edits.facts import Facts
from tfrepro.features.reduce.edits.trees import Edit

# A function that yields every edit of one kind that is possible in a script.
EditKind = Callable[[ast.Module, Facts], Iterator[Edit]]

# These write the same script in another way.
REWRITES = (
    inlining.helpers,
    inlining.one_line_functions,
    expressions.unpacking,
    inlining.constants,
    folding.known_values,
    folding.known_lengths,
)
# These change nothing that the script computes.
_MEANING_PRESERVING = (
    statements.docstrings_and_annotations,
    statements.dead_code,
    statements.unused_imports,
    statements.main_guard,
    statements.unused_results,
    *REWRITES,
    inlining.original_names,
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

    def edits(self, kind: EditKind, tree: ast.Module) -> Iterator[Edit]:
        """Yield the edits of one kind that may be tried.

        Any edit may be tried unless the script has a check of its own, as `checks.py` describes.
        With a good release, only the check itself is protected, since that release rejects a cut
        that breaks the computation. Without one, all that the check may depend on is protected.
        """
        edits = kind(tree, self.facts)
        if not self.facts.check or kind in _MEANING_PRESERVING:
            return edits
        if kind is expressions.settings:
            return edits if self.has_good else filter(_cannot_be_a_result, edits)
        if self.has_good:
            kept: set[ast.AST] = set()
            for statement in checks.with_comparisons(tree, self.facts):
                kept.update(trees.walk_header(statement))
            return filter(kept.isdisjoint, edits)
        if kind is statements.untaken_branches:
            return (edit for edit in edits if all(map(_has_constant_condition, edit)))
        if kind in (statements.any_statement, statements.reports):
            return filter(checks.computation(tree, self.facts).isdisjoint, edits)
        if kind in (neutral.texts, neutral.password_like_texts):
            in_computation: set[ast.AST] = set()
            for statement in checks.computation(tree, self.facts):
                in_computation.update(trees.walk_header(statement))
            return filter(in_computation.isdisjoint, edits)
        return iter(())


def _cannot_be_a_result(edit: Edit) -> bool:
    """Say whether the edit fixes only settings. A `stats.loss` may be the very thing checked."""
    for old, new in edit.items():
        is_a_flag = naming.root(old).lower() in ("args", "flags")
        if not is_a_flag and isinstance(new, ast.Constant) and isinstance(new.value, bool | float):
            return False
    return True


def _has_constant_condition(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and not naming.reads(node.test)
