"""The two questions about each candidate, which is a smaller version of the script.

Does it fail on the bad release in the same way as the original? Does it still pass on the good
release? A candidate *holds* if both answers are yes.
"""

import ast
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from tfrepro.features.reduce.edits import facts
from tfrepro.features.reduce.edits.trees import Origin, origin
from tfrepro.features.reduce.sides import Side
from tfrepro.features.reduce.start import with_source
from tfrepro.verdicts import sameness
from tfrepro.verdicts.sameness import Failure
from tfrepro.worker.protocol import Observation, Trial


class Candidate(NamedTuple):
    """A version of the script, as code and as a tree whose nodes know where they came from."""

    tree: ast.Module
    source: str


@dataclass(frozen=True)
class TargetFailure:
    """The failure that every candidate must still show."""

    failure: Failure
    # Words from the script that an error may quote, and that must then stay the same.
    subjects: Collection[str]
    # The statement that must be the one to fail, if the script finds the failure itself.
    check: Origin | None = None

    def is_shown(self, seen: Observation, candidate: Candidate) -> bool:
        """Say whether a run of a candidate has failed in this way."""
        found = sameness.failure_of(seen, by_match=self.failure.kind == "log")
        if not (found and self.failure.is_like(found, self.subjects)):
            return False
        lines = [frame.line for frame in found.own_frames[-1:]]
        failing = facts.statements_at(candidate.tree, candidate.source, lines)
        return self.check is None or self.check in map(origin, failing)


@dataclass(frozen=True)
class Questions:
    """How candidates are tried. `Reduction` makes these settings stricter after a false result."""

    bad: Side
    good: Side | None
    wanted: TargetFailure
    timeout: float
    fork: bool
    # For an intermittent failure: how many runs a candidate gets in which to fail once.
    chances: int = 1
    # Otherwise: how many runs in a row must end as required.
    repeats: int = 1

    @property
    def sides(self) -> list[Side]:
        """The releases on which a candidate must hold, in the order in which they are asked."""
        return [self.bad, self.good] if self.good else [self.bad]

    def holds(self, side: Side, candidate: Candidate) -> bool:
        """Say whether a candidate fails as wanted on the bad side, or passes on the good one."""
        trial = self._trial(side, candidate)

        def run(number: int) -> bool:
            return self.ended_as_required(side, side.observe(trial, number), candidate)

        if side is self.bad and self.chances > 1:
            return any(run(number) for number in range(self.chances))
        return all(run(number) for number in range(self.repeats))

    def ended_as_required(self, side: Side, seen: Observation, candidate: Candidate) -> bool:
        """Say whether one run has ended as it should on its side."""
        if seen.refused_write:
            # Whoever ran that script unconfined would get another result, and might lose files.
            return False
        if side is self.bad:
            return self.wanted.is_shown(seen, candidate)
        return side.has_passed(seen)

    def is_cached(self, side: Side, candidate: Candidate) -> bool:
        """Say whether the trial cache has a run of this candidate."""
        return side.cache_path(self._trial(side, candidate)).exists()

    def _trial(self, side: Side, candidate: Candidate) -> Trial:
        return replace(with_source(side, candidate.source), fork=self.fork, timeout=self.timeout)
