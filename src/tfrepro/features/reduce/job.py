"""`tfrepro reduce` as a whole."""

import logging
import math
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tfrepro.environments.releases import find_release
from tfrepro.errors import InputError
from tfrepro.execution.backends.own import OwnPython
from tfrepro.execution.session import Session
from tfrepro.features.reduce import drafting, good_release, opening, output
from tfrepro.features.reduce.confirming import Confirmation
from tfrepro.features.reduce.formatting import count_lines, published
from tfrepro.features.reduce.reduction import Reduction, Stop, first_failure
from tfrepro.features.reduce.sides import Side
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.running.request import Request

log = logging.getLogger(__name__)

# What `--good` takes to do without a good release.
NO_GOOD = "none"


@dataclass(frozen=True)
class Goal:
    """What `reduce` asks beyond `run`. The fields are named after the flags."""

    good: str | None = None
    out: Path | None = None
    draft: Path | None = None
    budget: float | None = None


@dataclass(frozen=True)
class Reduced:
    """The smallest script that was found, and how sure that is."""

    out: Path
    source: str
    lines_before: int
    bad: str
    good: str | None
    # In the search for a good release: where the script did not pass, and where it could not run.
    also_failing: tuple[str, ...]
    unusable: tuple[str, ...]
    detail: str
    trials: int
    reused: int
    seconds: float
    stop: Stop
    # None if it was interrupted.
    confirmation: Confirmation | None
    # Whether only code that the script's own check cannot depend on was cut.
    kept_computation: bool
    draft: Path | None

    @property
    def lines_after(self) -> int:
        """The lines of the result that are not blank."""
        return count_lines(self.source)

    @property
    def has_succeeded(self) -> bool:
        """Whether cuts could be tried, and fresh processes have confirmed the result."""
        return bool(self.confirmation and self.confirmation.ever_holds) and self.stop != "broken"


def reduce(suite: Suite, asked: Request, goal: Goal) -> Reduced:
    """Reduce the script that is asked for. Ctrl-C ends that with the best result so far."""
    repro = opening.read(suite, asked)
    out = output.choose(repro, goal.out)
    if goal.draft and goal.draft.resolve() == out.resolve():
        raise InputError(f"--out and --new both name {out}", "give --out another name")
    with asked.session(suite) as session, ExitStack() as stack:
        opening.refuse_hazards(repro, asked, session)
        releases = _releases(suite, asked, goal, session)
        cells = [opening.plan(suite, repro, asked, session, release) for release in releases]
        sides = stack.enter_context(opening.sides(session, cells))
        for side in sides:
            for path in filter(None, (out, goal.draft)):
                side.leave_out(path)
        started = time.monotonic()
        log.info("running %s on %s", repro.path.name, " and ".join(cell.tf for cell in cells))
        bad = sides[0]
        found = good_release.Search(sides[1] if sides[1:] else None, (), ())
        if goal.good is None and not isinstance(session.backend, OwnPython):
            # A script that is refused should cost no installation.
            first_failure(bad, has_good=False)
            paused = time.monotonic()
            found = stack.enter_context(good_release.search(bad, asked))
            # Installing counts neither towards the budget nor as the time that cutting took.
            started += time.monotonic() - paused
        good = found.good
        sides = [bad, good] if good else [bad]

        reduction = Reduction(bad, good)
        detail = bad.detail(reduction.first.seen)
        log.info("keeping: %s", detail)
        log.info("the best so far is always in %s", out)
        best = _Best(out, sides, started)
        draft = None
        try:
            stop = reduction.run(started + (goal.budget or math.inf), best.save)
            if goal.draft:
                _draft(reduction, goal.draft)
                draft = goal.draft
        except KeyboardInterrupt:
            if not best.source:
                raise
            stop = "interrupted"
    return Reduced(
        out=out,
        source=best.source,
        lines_before=sum(map(count_lines, (repro.source, *repro.helpers.values()))),
        bad=bad.cell.tf,
        good=good.cell.tf if good else None,
        also_failing=found.failing,
        unusable=found.unusable,
        detail=detail,
        trials=sum(side.ran for side in sides),
        reused=sum(side.reused for side in sides),
        seconds=round(time.monotonic() - started, 1),
        stop=stop,
        confirmation=reduction.confirmation,
        kept_computation=bool(reduction.rules.facts.check) and not good,
        draft=draft,
    )


class _Best:
    """The best script so far, on disk."""

    def __init__(self, path: Path, sides: list[Side], started: float) -> None:
        self.source = ""
        self._path, self._sides, self._started = path, sides, started

    def save(self, source: str) -> None:
        source = published(source, self._sides[0].privacy)
        output.write(self._path, source)
        before, self.source = self.source, source
        if (lines := count_lines(source)) != count_lines(before):
            trials = sum(side.ran + side.reused for side in self._sides)
            seconds = time.monotonic() - self._started
            log.info("%4d lines at trial %d, after %.0f s", lines, trials, seconds)


def _draft(reduction: Reduction, path: Path) -> None:
    questions, confirmation = reduction.questions, reduction.confirmation
    needs_variables = confirmation is None or "variables" in confirmation.needs
    source = reduction.history[-1].source
    drafting.write(questions.bad, source, path, questions.chances, with_variables=needs_variables)


def _releases(suite: Suite, asked: Request, goal: Goal, session: Session) -> list[Release]:
    good = None if goal.good == NO_GOOD else goal.good
    if isinstance(session.backend, OwnPython):
        if good:
            raise InputError(
                "--python names one environment; drop --good, or give a version, like 3.10"
            )
        return [session.backend.release(suite.matrix)]
    if not asked.tf:
        raise InputError("--bad is missing", "name the release on which it fails, like --bad 2.16")
    found = [find_release(suite, tf, session.platform) for tf in (asked.tf, good) if tf]
    if found[1:] == found[:1]:
        raise InputError(f"--bad and --good are both {found[0].tf}", "name two releases")
    return found
