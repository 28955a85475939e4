"""Running the search on several cores, by guessing the answers that have not arrived yet.

The search is sequential: which cut comes next depends on whether the last cut held. While one core
tries a candidate, the others try the candidates that would follow if the likely answer came true. A
wrong guess only wastes a trial, so the result is the same as on one core.
"""

import math
import time
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from tfrepro.features.reduce.edits.search import Step
from tfrepro.features.reduce.questions import Candidate, Questions
from tfrepro.features.reduce.sides import Side
from tfrepro.processes import Cancellation


def search(
    step: Step | None, questions: Questions, jobs: int, deadline: float
) -> Generator[Candidate | None, None, None]:
    """Yield each smaller script that holds, and then None if the time ran out before the end."""
    cancellation = Cancellation()
    with ThreadPoolExecutor(jobs, initializer=cancellation.cover_thread) as pool:
        answers = _Answers(questions, pool, jobs)
        try:
            while step:
                if (holds := answers.verdict(step)) is not None:
                    if holds:
                        yield _candidate(step)
                    step = step.if_kept if holds else step.if_lost
                elif (left := deadline - time.monotonic()) > 0:
                    answers.run_ahead(step)
                    wait(answers.running(), None if left == math.inf else left, FIRST_COMPLETED)
                else:
                    yield None
                    return
        finally:
            if answers.running():
                cancellation.cancel()


def _candidate(step: Step) -> Candidate:
    return Candidate(step.candidate.tree, step.candidate.source)


class _Answers:
    """The trials that have been started, by release and source."""

    def __init__(self, questions: Questions, pool: ThreadPoolExecutor, jobs: int) -> None:
        self._questions, self._pool, self._jobs = questions, pool, jobs
        self._asked: dict[tuple[Side, str], Future[bool]] = {}

    def running(self) -> list[Future[bool]]:
        return [future for future in self._asked.values() if not future.done()]

    def verdict(self, step: Step) -> bool | None:
        """Say whether the step's candidate holds; None if that is not known yet."""
        for side in self._questions.sides:
            answer = self._answer(side, step)
            if answer is not True:
                return answer
        return True

    def run_ahead(self, step: Step | None) -> None:
        """Start trials along the most likely path from a step, until all cores are busy."""
        while step and len(self.running()) < self._jobs:
            holds = all(self._guess(side, step) for side in self._questions.sides)
            step = step.if_kept if holds else step.if_lost

    def _answer(self, side: Side, step: Step) -> bool | None:
        key, candidate = (side, step.candidate.source), _candidate(step)
        if key not in self._asked and self._questions.is_cached(side, candidate):
            self._asked[key] = Future()
            self._asked[key].set_result(self._questions.holds(side, candidate))
        future = self._asked.get(key)
        return future.result() if future and future.done() else None

    def _guess(self, side: Side, step: Step) -> bool:
        """Give the known answer, or else start the trial and give the likely answer."""
        if (known := self._answer(side, step)) is not None:
            return known
        key = (side, step.candidate.source)
        if key not in self._asked and len(self.running()) < self._jobs:
            self._asked[key] = self._pool.submit(self._questions.holds, side, _candidate(step))
        # Most cuts remove the failure. Those that keep it nearly always still pass on the good
        # release.
        return step.is_likely or side is self._questions.good
