"""One reduction, from the first failure to a result that fresh processes have confirmed."""

import ast
import logging
import math
import time
from bisect import bisect_left
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Literal

from tfrepro.errors import InputError
from tfrepro.features.reduce import running_ahead, start
from tfrepro.features.reduce.confirming import Confirmation, confirm
from tfrepro.features.reduce.edits import checks, facts, naming, search, tidying, writing
from tfrepro.features.reduce.edits.facts import Facts
from tfrepro.features.reduce.edits.neutral import StandIns
from tfrepro.features.reduce.edits.rules import Rules
from tfrepro.features.reduce.edits.trees import origin
from tfrepro.features.reduce.questions import Candidate, Questions, Wanted
from tfrepro.features.reduce.sides import Side
from tfrepro.features.reduce.start import Sighting

log = logging.getLogger(__name__)

# A candidate that takes this much longer than the whole script did has lost its way.
PATIENCE, SPARE_SECONDS = 2, 3
# How often an intermittent failure should be expected in the runs that a candidate gets.
EXPECTED_FAILURES = 3
MAX_CHANCES = 30
REPEATS_AFTER_LUCK = 4

Stop = Literal["finished", "budget", "unsteady", "broken", "interrupted"]


class Reduction:
    """Making it runs the script as it was given. Raises `InputError` if that shows no failure."""

    def __init__(self, bad: Side, good: Side | None) -> None:
        self.confirmation: Confirmation | None = None
        sources = start.single_scripts(bad.cell.repro)

        def look(side: Side) -> Sighting | float:
            if side is bad:
                return first_failure(bad, has_good=bool(good))
            return start.require_pass(side).seconds

        found, *passing = bad.session.map(look, [bad, good] if good else [bad])
        assert isinstance(found, Sighting)
        self.first = found
        source, traced = (
            (sources[0], found) if _is_plain(bad) else _as_one_script(bad, sources, found)
        )
        tree = ast.parse(source)
        self.history = [Candidate(tree, writing.script_of(tree))]
        bad.privacy = bad.privacy.with_trace(traced.seen.trace)
        known = _facts(tree, source, traced, bad)
        self.rules = Rules(known, bool(good), frozenset(tidying.undefined(source) or ()))

        is_hang = found.failure.kind == "hang"
        # A script that hangs has done its work by the time that it starts its last new line.
        worked = (
            max((each.seconds for each in traced.seen.trace), default=0)
            if is_hang
            else traced.seen.seconds
        )
        self._seconds = max([worked, *(each for each in passing if isinstance(each, float))])
        timeout = min(bad.cell.timeout, math.ceil(PATIENCE * self._seconds + SPARE_SECONDS))
        is_raised = known.check and found.failure.kind == "exception"
        # An error may quote the stand-in in the place of a secret.
        subjects = {word for word in facts.subjects(tree) if word not in bad.privacy.secrets}
        wanted = Wanted(traced.failure, subjects, known.check[0] if is_raised else None)
        chances = min(MAX_CHANCES, EXPECTED_FAILURES * found.runs) if found.runs > 1 else 1
        fork = bad.cell.options.isolation == "auto" and bad.cell.spec.build != "cuda"
        self.questions = Questions(bad, good, wanted, timeout, fork, chances)

    def run(self, deadline: float, on_better: Callable[[str], None]) -> Stop:
        """Cut the script until nothing more can go, leaving time to confirm it by `deadline`."""
        reserve = self.first.seen.seconds + self._seconds * bool(self.questions.good)
        on_better(self.history[-1].source)
        while True:
            stop = self._search(deadline - reserve, on_better)
            log.info("confirming it in fresh processes")
            found = self._confirm(self.history[-1])
            if self._holds(found):
                self.confirmation = found
                if stop != "finished" or len(self.history) > 1 or self._cuts_had_a_chance():
                    return stop
                if not self._allow_more_time():
                    return "broken"
                continue
            more_careful = self._learn_from(found)
            # The first script was seen to fail, and whatever a cut has lost stays lost.
            lost = bisect_left(
                self.history, True, 1, key=lambda c: not self._holds(self._confirm(c))
            )
            del self.history[lost:]
            on_better(self.history[-1].source)
            if not more_careful:
                self.confirmation = self._confirm(self.history[-1])
                return "unsteady"

    def _search(self, deadline: float, on_better: Callable[[str], None]) -> Stop:
        if time.monotonic() > deadline:
            return "budget"
        jobs = self.questions.bad.session.jobs
        step = search.first_step(self.history[-1].tree, self.rules)
        if step and self.questions.fork and not self._forks_are_sound(step):
            log.info("a forked process behaves differently, so every trial is a fresh one")
            self.questions = replace(self.questions, fork=False)
        with closing(running_ahead.search(step, self.questions, jobs, deadline)) as better:
            for candidate in better:
                if candidate is None:
                    return "budget"
                self.history.append(candidate)
                on_better(candidate.source)
        return "finished"

    def _forks_are_sound(self, step: search.Step) -> bool:
        """Say whether forks show the failure: of the first candidate, or else of the script."""
        questions = self.questions

        def holds(candidate: Candidate) -> bool:
            ask = partial(questions.holds, candidate=candidate)
            return all(questions.bad.session.map(ask, questions.sides))

        return holds(Candidate(step.candidate.tree, step.candidate.source)) or holds(
            self.history[-1]
        )

    def _cuts_had_a_chance(self) -> bool:
        """Say whether the script holds when it is tried as each cut was, with nothing cut."""
        return all(self.questions.holds(side, self.history[0]) for side in self.questions.sides)

    def _allow_more_time(self) -> bool:
        """Give each candidate the whole timeout. Say whether that is more than it had."""
        whole = self.questions.bad.cell.timeout
        if self.questions.timeout >= whole:
            return False
        self.questions = replace(self.questions, timeout=whole)
        return True

    def _confirm(self, candidate: Candidate) -> Confirmation:
        return confirm(candidate, self.questions)

    def _holds(self, found: Confirmation) -> bool:
        return found.always_holds if self.questions.chances == 1 else found.ever_holds

    def _learn_from(self, found: Confirmation) -> bool:
        """Become more careful after a result that did not hold. Say whether there was a way to."""
        questions = self.questions
        if questions.chances == 1 and found.ever_holds:
            first = self._confirm(self.history[0])
            if first.ever_holds and not first.always_holds:
                log.info("it fails only sometimes, so each candidate gets several runs")
                chances = math.ceil(EXPECTED_FAILURES * first.runs / first.failed)
                self.questions = replace(questions, chances=min(MAX_CHANCES, chances))
                return True
        if questions.fork and not found.failed:
            log.info("a fresh process does not agree; going back, and on with fresh ones")
            self.questions = replace(questions, fork=False)
        elif questions.repeats == 1:
            log.info("it held by luck; going back, and on with several runs of each candidate")
            self.questions = replace(questions, repeats=REPEATS_AFTER_LUCK)
        else:
            self._allow_more_time()
        return self.questions is not questions


def first_failure(bad: Side, *, has_good: bool) -> Sighting:
    """See the script fail as it was given. Raises `InputError` if there is nothing to reduce."""
    cell = bad.cell
    may_hang = bool(has_good or cell.options.timeout or cell.repro.settings.timeout)
    trial = replace(bad.original, traced=_is_plain(bad))
    return start.require_failure(bad, trial, cell.trials, may_hang=may_hang)


def _is_plain(bad: Side) -> bool:
    """Say whether the user's code is one script already, so that its first run can be traced."""
    return start.single_scripts(bad.cell.repro) == [bad.script.source] and not bad.script.cells


def _as_one_script(bad: Side, sources: list[str], found: Sighting) -> tuple[str, Sighting]:
    """Trace the first way of writing the code as one script that fails as the original did."""
    for source in sources:
        trial = replace(start.with_source(bad, source), traced=True)
        traced = start.watch(bad, trial, bad.cell.trials)
        if traced and found.failure.is_like(traced.failure):
            return source, traced
        log.warning("it fails differently with its modules inside it, so those are left whole")
    raise InputError(
        f"{bad.cell.repro.path.name} fails differently when its cells run as one",
        "save it as a script, and see that this fails",
    )


def _facts(tree: ast.Module, source: str, traced: Sighting, bad: Side) -> Facts:
    name = bad.script.name
    trace, failure = traced.seen.trace, traced.failure
    executed, names = frozenset(each.line for each in trace), frozenset(naming.all_names(tree))
    hidden = bad.privacy.secrets | bad.privacy.private
    values, stand_ins = facts.values_in(trace, StandIns(tree, hidden))
    known = Facts(executed, values, stand_ins, names=names)
    lines = [f.line for f in failure.own_frames if f.file == name or f.file.startswith("<")]
    failing = facts.statements_at(tree, source, lines) if failure.kind != "log" else []
    check = checks.find(tree, failure, failing, known)
    return replace(known, failing=tuple(map(origin, failing)), check=tuple(map(origin, check)))
