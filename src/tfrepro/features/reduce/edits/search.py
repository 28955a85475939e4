"""The order in which cuts are tried. It runs nothing, so later steps can be worked out early.

A *pass* applies its edits one after another, which gives a *chain* of ever smaller scripts. It
looks for the furthest script in the chain that still fails. Its *reach*, the number of edits that
it tries at once, doubles after a success and halves after a miss.

Say that edit 6 removes the failure. With a first reach of 2, the pass keeps edits 1-2, misses with
3-6, keeps 3-4, and keeps 5. That leaves edit 6, which is set aside, and a new chain starts after
it. The passes repeat until a whole round of them has no success.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tfrepro.features.reduce.edits import (
    classes,
    expressions,
    inlining,
    neutral,
    statements,
    tidying,
    trees,
    writing,
)
from tfrepro.features.reduce.edits.rules import REWRITES, EditKind, Rules
from tfrepro.features.reduce.edits.trees import Edit, origin

# The first reach of a pass whose edits nearly always keep the failure.
_ALL = 256
# These are many and small, so they are first tried as one.
_AT_ONCE = (
    statements.docstrings_and_annotations,
    statements.dead_code,
    statements.untaken_branches,
    statements.reports,
    expressions.settings,
)


@dataclass(frozen=True)
class Pass:
    """Some kinds of edit, and how many of them to try together at first."""

    kinds: tuple[EditKind, ...]
    reach: int = 1
    # Whether the search ends with this pass.
    is_last: bool = False


PASSES = (
    Pass(
        (*_AT_ONCE, statements.unused_imports, expressions.less_work, statements.main_guard), _ALL
    ),
    Pass((*REWRITES, statements.unused_objects), _ALL),
    Pass((statements.any_statement,), 2),
    Pass((expressions.private_settings, expressions.stand_ins), 4),
    Pass((statements.any_statement,), 2),
    Pass((classes.attributes, classes.methods, *REWRITES, statements.unused_objects), _ALL),
    Pass((expressions.arguments,), 2),
    Pass((statements.blocks, expressions.bypasses, expressions.duplicate_variables)),
    # This comes after the bypasses, since a layer that is not yet inlined can be bypassed in one
    # step.
    Pass((classes.layers, statements.unused_results, *REWRITES, inlining.variables), _ALL),
    Pass((inlining.original_names,), _ALL),
)
# These save no line, so they wait until the script is short.
LAST_PASS = Pass((expressions.literals, neutral.texts), 2, is_last=True)
# Each of these is a whole search by itself, which takes private strings out of a script.
PASSWORDS_PASS = Pass((neutral.password_like_texts,), _ALL, is_last=True)
TEXTS_PASS = Pass((neutral.texts,), _ALL, is_last=True)


@dataclass(frozen=True, eq=False)
class Link:
    """A script in a chain, with the edits that the pass has already used or set aside."""

    tree: ast.Module
    rules: Rules
    current: Pass
    tried: frozenset[tuple[object, ...]] = frozenset()

    @cached_property
    def source(self) -> str:
        """The script's code."""
        return writing.script_of(self.tree)

    @cached_property
    def next(self) -> "Link | None":
        """The script after the next edit that gives valid code; None at the end of the chain."""
        tried, facts = set(self.tried), self.rules.facts
        for kind in self.current.kinds:
            for edit in self._edits(kind):
                name = (kind, *((origin(old), _origins(new)) for old, new in edit.items()))
                if name not in tried:
                    tried.add(name)
                    tree = tidying.tidy(self.tree, trees.rewrite(self.tree, edit), facts)
                    link = Link(tree, self.rules, self.current, frozenset(tried))
                    if link.source != self.source and link._is_valid():
                        return link
        return None

    def _edits(self, kind: EditKind) -> Iterator[Edit]:
        edits = self.rules.edits(kind, self.tree)
        if kind not in _AT_ONCE or any(name[0] is kind for name in self.tried):
            return edits
        listed = list(edits)
        combined: dict[ast.AST, ast.AST | Sequence[ast.AST]] = {}
        for edit in listed:
            combined.update(edit)
        return iter([combined, *listed])

    def _is_valid(self) -> bool:
        """Say whether the script compiles, and uses no undefined name that the original did not."""
        lacking = tidying.undefined(self.source)
        return bool(self.tree.body) and lacking is not None and lacking <= self.rules.undefined


def _origins(new: ast.AST | Sequence[ast.AST]) -> object:
    if isinstance(new, ast.AST):
        return (origin(new), new.value if isinstance(new, ast.Constant) else None)
    return tuple(map(_origins, new))


@dataclass(frozen=True)
class Step:
    """One question of a search: does `candidate` still fail? Each answer leads to another step."""

    # The smallest script that is known to fail, and the one to try.
    best: Link
    candidate: Link
    # How many edits lead from `best` to `candidate`.
    reach: int
    # How many lead from `best` to a script that is known not to fail; None if none is known.
    miss: int | None
    # The number of the pass, counted through all rounds, and of the last one that had a success.
    turn: int
    last_success: int

    @property
    def is_likely(self) -> bool:
        """Whether the candidate is expected to fail as it should."""
        return self.best.current.reach == _ALL and self.miss is None

    @cached_property
    def if_kept(self) -> "Step | None":
        """The next step if the candidate fails as it should; None if the search is over."""
        if self.miss is None:
            return _next_step(self.candidate, 2 * self.reach, None, self.turn, self.turn)
        miss = self.miss - self.reach
        return _next_step(self.candidate, miss // 2, miss, self.turn, self.turn)

    @cached_property
    def if_lost(self) -> "Step | None":
        """The next step if it does not."""
        return _next_step(self.best, self.reach // 2, self.reach, self.turn, self.last_success)


def first_step(tree: ast.Module, rules: Rules, first: Pass = PASSES[0]) -> Step | None:
    """Begin a search; None if there is nothing to try."""
    return _next_step(Link(tree, rules, first), first.reach, None, 0, -1)


def _next_step(
    best: Link, reach: int, miss: int | None, turn: int, last_success: int
) -> Step | None:
    if miss == 1:
        # The very next edit removes the failure, so set it aside and start a new chain.
        assert best.next
        best = replace(best, tried=best.next.tried)
        reach = _ALL if best.current.reach == _ALL else 1
        miss = None
    while best.next is None:
        turn += 1
        if best.current.is_last:
            return None
        is_exhausted = turn > last_success + len(PASSES)
        current = LAST_PASS if is_exhausted else PASSES[turn % len(PASSES)]
        best, reach, miss = Link(best.tree, best.rules, current), current.reach, None
    candidate, reached = best, 0
    while reached < reach and candidate.next:
        candidate, reached = candidate.next, reached + 1
    return Step(best, candidate, reached, miss, turn, last_success)
