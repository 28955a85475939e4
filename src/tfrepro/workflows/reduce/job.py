"""`tfrepro reduce` as a whole."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tfrepro import cache, files
from tfrepro.environments.releases import find_release
from tfrepro.errors import InputError
from tfrepro.execution.backends.own import OwnPython
from tfrepro.execution.session import Session
from tfrepro.hashing import digest
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.workflows.reduce import drafting, opening
from tfrepro.workflows.reduce.confirming import Confirmation
from tfrepro.workflows.reduce.formatting import count_lines
from tfrepro.workflows.reduce.reduction import Reduction, Stop
from tfrepro.workflows.request import Request

log = logging.getLogger(__name__)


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


def reduce(suite: Suite, asked: Request, goal: Goal) -> Reduced:
    """Reduce the script that is asked for. Ctrl-C ends that with the best result so far."""
    repro = opening.read(suite, asked)
    out = _out(repro, goal.out)
    with asked.session(suite) as session:
        opening.refuse_hazards(repro, asked, session)
        cells = [
            opening.plan(suite, repro, asked, session, r)
            for r in _releases(suite, asked, goal, session)
        ]
        with opening.sides(session, cells) as sides:
            for side in sides:
                side.leave_out(out)
            started = time.monotonic()
            bad, good = sides[0], sides[1] if sides[1:] else None
            log.info("running %s on %s", repro.path.name, " and ".join(cell.tf for cell in cells))
            reduction = Reduction(bad, good)
            detail = bad.judge(reduction.first.seen).detail
            log.info("keeping: %s", detail)
            log.info("the best so far is always in %s", out)
            best = _Best(out, lambda: sum(side.ran + side.reused for side in sides), started)
            try:
                stop = reduction.run(started + (goal.budget or math.inf), best.save)
                if goal.draft:
                    drafting.write(bad, best.source, goal.draft, reduction.questions.chances)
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
        detail=detail,
        trials=sum(side.ran for side in sides),
        reused=sum(side.reused for side in sides),
        seconds=round(time.monotonic() - started, 1),
        stop=stop,
        confirmation=reduction.confirmation,
        kept_computation=bool(reduction.rules.facts.check) and not good,
        draft=goal.draft if goal.draft and goal.draft.exists() else None,
    )


class _Best:
    """The best script so far, on disk."""

    def __init__(self, path: Path, trials: Callable[[], int], started: float) -> None:
        self.source = ""
        self._path, self._trials, self._started = path, trials, started

    def save(self, source: str) -> None:
        files.write_text(self._path, source)
        if (lines := count_lines(source)) != count_lines(self.source):
            seconds = time.monotonic() - self._started
            log.info("%4d lines at trial %d, after %.0f s", lines, self._trials(), seconds)
        self.source = source


def _out(repro: Repro, asked: Path | None) -> Path:
    if asked is None:
        return cache.root() / "reduced" / digest(str(repro.path)) / f"{repro.path.stem}.py"
    inputs = [repro.path, *(repro.path.parent / name for name in repro.helpers)]
    if asked.exists() and any(map(asked.samefile, inputs)):
        raise InputError(
            f"--out: {asked} is part of the input, which is never changed", "name a new file"
        )
    if asked.suffix != ".py":
        raise InputError(
            f"--out: the result is a script, and {asked} is none", "end its name with .py"
        )
    return asked


def _releases(suite: Suite, asked: Request, goal: Goal, session: Session) -> list[Release]:
    if isinstance(session.backend, OwnPython):
        if goal.good:
            raise InputError(
                "--python names one environment; drop --good, or give a version, like 3.10"
            )
        return [session.backend.release(suite.matrix)]
    if not asked.tf:
        raise InputError("--bad is missing", "name the release on which it fails, like --bad 2.16")
    found = [find_release(suite, tf, session.platform) for tf in (asked.tf, goal.good) if tf]
    if found[1:] == found[:1]:
        raise InputError(f"--bad and --good are both {found[0].tf}", "name two releases")
    return found
