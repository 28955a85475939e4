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

from tfrepro.errors import InputError
from tfrepro.features.reduce import running_ahead, start
from tfrepro.features.reduce.confirming import confirm
from tfrepro.features.reduce.edits import checks, facts, naming, neutral, search, tidying, writing
from tfrepro.features.reduce.edits.facts import Facts
from tfrepro.features.reduce.edits.neutral import StandIns
from tfrepro.features.reduce.edits.rules import Rules
from tfrepro.features.reduce.edits.trees import origin
from tfrepro.features.reduce.questions import Candidate, Questions, TargetFailure
from tfrepro.features.reduce.result import Confirmation, Stop
from tfrepro.features.reduce.sides import Side
from tfrepro.features.reduce.start import ObservedFailure

log = logging.getLogger(__name__)

# A candidate is stopped after this multiple of the whole script's time, plus the spare seconds.
TIMEOUT_FACTOR, SPARE_SECONDS = 2, 3
# For an intermittent failure, a candidate gets enough runs to expect this many failures.
EXPECTED_FAILURES = 3
MAX_CHANCES = 30
REPEATS_AFTER_LUCK = 4


class Reduction:
    """The state of one reduction.

    `history` holds every candidate that was accepted, from the whole script to the smallest. The
    search uses quick, forked trials, which can be wrong. So its result is confirmed in fresh
    processes. If that fails, the reduction goes back in the history to the last script that is
    confirmed, and searches again with stricter settings.
    """

    def __init__(self, bad: Side, good: Side | None) -> None:
        """Run the script as it was given. Raises `InputError` if there is nothing to reduce."""
        self.confirmation: Confirmation | None = None
        self.first, seconds_to_pass = _first_runs(bad, good)
        sources = start.single_scripts(bad.cell.repro)
        if _is_one_script(bad):
            source, traced = sources[0], self.first
        else:
            source, traced = _as_one_script(bad, sources, self.first)
        tree = ast.parse(source)
        self.history = [Candidate(tree, writing.script_of(tree))]
        bad.privacy = bad.privacy.with_trace(traced.seen.trace)
        self._facts_hiding = partial(_facts, tree, source, traced, bad)
        known = self._facts_hiding(set())
        self.rules = Rules(known, bool(good), frozenset(tidying.undefined(source) or ()))

        seconds_to_fail = traced.seen.seconds
        if self.first.failure.kind == "hang":
            # A script that hangs has done its work by the time that it starts its last new line.
            seconds_to_fail = max((each.seconds for each in traced.seen.trace), default=0)
        self._seconds = max(seconds_to_fail, seconds_to_pass)
        timeout = min(bad.cell.timeout, math.ceil(TIMEOUT_FACTOR * self._seconds + SPARE_SECONDS))

        check = None
        if known.check and self.first.failure.kind == "exception":
            check = known.check[0]
        # A secret is replaced in the result, so an error cannot be required to quote it.
        subjects = {word for word in facts.subjects(tree) if word not in bad.privacy.secrets}
        wanted = TargetFailure(traced.failure, subjects, check)
        chances = 1
        if self.first.runs > 1:
            chances = min(MAX_CHANCES, EXPECTED_FAILURES * self.first.runs)
        fork = bad.cell.options.isolation == "auto" and bad.cell.spec.build != "cuda"
        self.questions = Questions(bad, good, wanted, timeout, fork, chances)

    def run(self, deadline: float, on_better: Callable[[str], None]) -> Stop:
        """Cut the script until nothing more can go, leaving time to confirm it by `deadline`."""
        seconds_to_confirm = self.first.seen.seconds
        if self.questions.good:
            seconds_to_confirm += self._seconds
        while True:
            self._replace_passwords()
            on_better(self.history[-1].source)
            stop = self._search(search.PASSES[0], deadline - seconds_to_confirm, on_better)
            if stop == "budget":
                # A whole search ends by replacing the strings. No budget may skip that.
                self._replace_strings(search.TEXTS_PASS, on_better)
            log.info("confirming it in fresh processes")
            found = self._confirm(self.history[-1])
            if self._holds(found):
                self.confirmation = found
                if stop != "finished" or len(self.history) > 1 or self._uncut_script_holds():
                    return stop
                # Nothing was cut because nothing holds as it is tried, perhaps for lack of time.
                if not self._allow_more_time():
                    return "broken"
                continue
            became_stricter = self._become_stricter(found)
            self._go_back_to_last_confirmed()
            if not became_stricter:
                on_better(self.history[-1].source)
                self.confirmation = self._confirm(self.history[-1])
                return "unsteady"

    def detail(self, published: str) -> str:
        """Describe the original failure, quoting only the strings that `published` shows too."""
        bad, seen = self.questions.bad, self.first.seen
        privacy = bad.privacy.with_strings_of(self.history[0].tree, published)
        detail = bad.judge(seen).describe(can_run_in_place=False)
        return privacy.with_trace(seen.trace).mask_detail(detail)

    def _replace_strings(self, which: search.Pass, on_better: Callable[[str], None]) -> None:
        """Replace private strings, however long that takes.

        A trial that times out counts as a miss, so the usual short timeout would leave a string in
        the script whenever the machine is busy. Only a hang keeps it: every trial of a hang waits
        until its timeout.
        """
        usual_timeout = self.questions.timeout
        if self.first.failure.kind != "hang":
            self._allow_more_time()
        self._search(which, math.inf, on_better)
        self.questions = replace(self.questions, timeout=usual_timeout)

    def _replace_passwords(self) -> None:
        """Replace the strings that look like passwords, before any version is saved or shown.

        The other strings wait until the script is short. Each string that the failure needs, such
        as "relu", costs several trials, and a trial of the whole script is slow.
        """
        self._replace_strings(search.PASSWORDS_PASS, on_better=lambda source: None)
        original, best = self.history[0].tree, self.history[-1].tree
        gone = neutral.constants(original) - neutral.constants(best)
        # The trace holds the old values, which a later edit would write back into the script.
        hidden = {value for value in gone if isinstance(value, str)}
        self.rules = replace(self.rules, facts=self._facts_hiding(hidden))

    def _go_back_to_last_confirmed(self) -> None:
        """Drop the end of the history, from the first script that fresh processes do not confirm.

        A binary search will do: the first script was seen to fail, and once a cut has removed the
        failure, later cuts do not bring it back.
        """

        def is_lost(candidate: Candidate) -> bool:
            return not self._holds(self._confirm(candidate))

        first_lost = bisect_left(self.history, True, lo=1, key=is_lost)
        del self.history[first_lost:]

    def _search(
        self, first_pass: search.Pass, deadline: float, on_better: Callable[[str], None]
    ) -> Stop:
        if time.monotonic() > deadline:
            return "budget"
        jobs = self.questions.bad.session.jobs
        step = search.first_step(self.history[-1].tree, self.rules, first_pass)
        if step and self.questions.fork and not self._forks_show_the_failure(step):
            log.info("a forked process behaves differently, so every trial is a fresh one")
            self.questions = replace(self.questions, fork=False)
        with closing(running_ahead.search(step, self.questions, jobs, deadline)) as better:
            for candidate in better:
                if candidate is None:
                    return "budget"
                self.history.append(candidate)
                on_better(candidate.source)
        return "finished"

    def _forks_show_the_failure(self, step: search.Step) -> bool:
        """Say whether the first candidate, or else the whole script, holds in forked trials."""
        questions = self.questions

        def holds(candidate: Candidate) -> bool:
            ask = partial(questions.holds, candidate=candidate)
            return all(questions.bad.session.map(ask, questions.sides))

        first_candidate = Candidate(step.candidate.tree, step.candidate.source)
        return holds(first_candidate) or holds(self.history[-1])

    def _uncut_script_holds(self) -> bool:
        """Say whether the whole script holds when it is tried in the same way as the candidates."""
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

    def _become_stricter(self, found: Confirmation) -> bool:
        """Tighten the settings after a failed confirmation. Say whether any could be tightened."""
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


def _first_runs(bad: Side, good: Side | None) -> tuple[ObservedFailure, float]:
    """Run the script on both releases at once. Return its failure, and its seconds to pass."""
    if good is None:
        return first_failure(bad, has_good=False), 0

    def run_on(side: Side) -> ObservedFailure | float:
        if side is bad:
            return first_failure(bad, has_good=True)
        return start.require_pass(side).seconds

    failure, seconds = bad.session.map(run_on, [bad, good])
    assert isinstance(failure, ObservedFailure) and not isinstance(seconds, ObservedFailure)
    return failure, seconds


def first_failure(bad: Side, *, has_good: bool) -> ObservedFailure:
    """Run the script as it was given. Raises `InputError` if there is nothing to reduce."""
    cell = bad.cell
    may_hang = bool(has_good or cell.options.timeout or cell.repro.settings.timeout)
    trial = replace(bad.original, traced=_is_one_script(bad))
    return start.require_failure(bad, trial, cell.trials, may_hang=may_hang)


def _is_one_script(bad: Side) -> bool:
    """Say whether the user's code is one script already, so that its first run can be traced."""
    return start.single_scripts(bad.cell.repro) == [bad.script.source] and not bad.script.cells


def _as_one_script(
    bad: Side, sources: list[str], found: ObservedFailure
) -> tuple[str, ObservedFailure]:
    """Trace the first way of writing the code as one script that fails as the original did."""
    for source in sources:
        trial = replace(start.with_source(bad, source), traced=True)
        traced = start.run_until_failure(bad, trial, bad.cell.trials)
        if traced and found.failure.is_like(traced.failure):
            return source, traced
        log.warning("it fails differently with its modules inside it, so those are left whole")
    raise InputError(
        f"{bad.cell.repro.path.name} fails differently when its cells run as one",
        "save it as a script, and see that this fails",
    )


def _facts(
    tree: ast.Module, source: str, traced: ObservedFailure, bad: Side, replaced: set[str]
) -> Facts:
    """Collect what the traced run showed: the lines that ran, their values, and what failed."""
    name = bad.script.name
    trace, failure = traced.seen.trace, traced.failure
    executed, names = frozenset(each.line for each in trace), frozenset(naming.all_names(tree))
    hidden = bad.privacy.secrets | bad.privacy.private | replaced
    values, stand_ins = facts.values_in(trace, StandIns(tree, hidden))
    known = Facts(executed, values, stand_ins, names=names)
    lines = [f.line for f in failure.own_frames if f.file == name or f.file.startswith("<")]
    failing = facts.statements_at(tree, source, lines) if failure.kind != "log" else []
    check = checks.find(tree, failure, failing, known)
    return replace(known, failing=tuple(map(origin, failing)), check=tuple(map(origin, check)))
