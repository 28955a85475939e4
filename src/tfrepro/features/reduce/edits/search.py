"""The order in which cuts are tried. It is pure, so what comes after a guess can be run ahead.

A pass lays its edits end to end in a chain, and looks for the longest start of the chain that keeps
the failure: it reaches twice as far after a success, and half as far after a miss. The edit that
ends that start is set aside, and a new chain begins. The passes repeat until none has a success.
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
from tfrepro.features.reduce.edits.rules import REWRITES, Kind, Rules
from tfrepro.features.reduce.edits.trees import Edit, origin

# How far a pass first reaches when its edits nearly always hold.
_ALL = 256
# These are many and small, so they are first tried as one.
_AT_ONCE = (
    statements.remarks,
    statements.dead_code,
    statements.untaken_branches,
    statements.reports,
    expressions.settings,
)


@dataclass(frozen=True)
class Pass:
    """Some kinds of edit, and how many of them to try together at first."""

    kinds: tuple[Kind, ...]
    reach: int = 1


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
    Pass((statements.blocks, expressions.bypasses, expressions.twins)),
    # After the bypasses, since a layer that is still whole can be passed by in one step.
    Pass((classes.layers, statements.unused_results, *REWRITES, inlining.variables), _ALL),
    Pass((inlining.first_names,), _ALL),
)
# These save no line, so they wait until the script is short.
LAST_PASS = Pass((expressions.literals, neutral.texts), 2)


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
        """The script after the next edit that leaves it whole; None at the end of the chain."""
        tried, facts = set(self.tried), self.rules.facts
        for kind in self.current.kinds:
            for edit in self._edits(kind):
                name = (kind, *((origin(old), _origins(new)) for old, new in edit.items()))
                if name not in tried:
                    tried.add(name)
                    tree = tidying.tidy(self.tree, trees.rewrite(self.tree, edit), facts)
                    link = Link(tree, self.rules, self.current, frozenset(tried))
                    if link.source != self.source and link._is_whole():
                        return link
        return None

    def _edits(self, kind: Kind) -> Iterator[Edit]:
        edits = self.rules.edits(kind, self.tree)
        if kind not in _AT_ONCE or any(name[0] is kind for name in self.tried):
            return edits
        listed = list(edits)
        return iter([{old: new for edit in listed for old, new in edit.items()}, *listed])

    def _is_whole(self) -> bool:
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
    # How many edits lie between those two, and between `best` and one that is known not to fail.
    reach: int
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
        left = self.miss and self.miss - self.reach
        return _go_on(
            self.candidate, left // 2 if left else 2 * self.reach, left, self.turn, self.turn
        )

    @cached_property
    def if_lost(self) -> "Step | None":
        """The next step if it does not."""
        return _go_on(self.best, self.reach // 2, self.reach, self.turn, self.last_success)


def first_step(tree: ast.Module, rules: Rules) -> Step | None:
    """Begin a search; None if there is nothing to try."""
    return _go_on(Link(tree, rules, PASSES[0]), PASSES[0].reach, None, 0, -1)


def _go_on(best: Link, reach: int, miss: int | None, turn: int, last_success: int) -> Step | None:
    if miss == 1:
        assert best.next
        best = replace(best, tried=best.next.tried)
        reach, miss = _ALL if best.current.reach == _ALL else 1, None
    while best.next is None:
        turn += 1
        if best.current is LAST_PASS:
            return None
        current = LAST_PASS if turn > last_success + len(PASSES) else PASSES[turn % len(PASSES)]
        best, reach, miss = Link(best.tree, best.rules, current), current.reach, None
    candidate, reached = best, 0
    while reached < reach and candidate.next:
        candidate, reached = candidate.next, reached + 1
    return Step(best, candidate, reached, miss, turn, last_success)
