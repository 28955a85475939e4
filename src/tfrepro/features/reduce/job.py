"""The steps of `reduce`: open the releases, find a good one, cut the script, and report."""

import logging
import math
import time
from contextlib import ExitStack
from pathlib import Path

from tfrepro.environments.releases import find_release
from tfrepro.errors import Exit, InputError
from tfrepro.execution.backends.own import OwnPython
from tfrepro.execution.session import Session
from tfrepro.features.reduce import drafting, good_release, opening, output
from tfrepro.features.reduce.edits import neutral
from tfrepro.features.reduce.formatting import count_lines, published
from tfrepro.features.reduce.reduction import Reduction, first_failure
from tfrepro.features.reduce.result import ReduceResult, Stop
from tfrepro.features.reduce.sides import Side
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.running import keras_used
from tfrepro.running.request import Request

log = logging.getLogger(__name__)

# `--good none` turns off the search for a good release.
NO_GOOD = "none"


def reduce(
    suite: Suite,
    asked: Request,
    *,
    good: str | None,
    out: Path | None,
    draft: Path | None,
    budget: float | None,
) -> ReduceResult:
    """Reduce the requested script. Ctrl-C ends the search with the best result so far."""
    repro = opening.read(suite, asked)
    out = output.choose(repro, out)
    if draft and draft.resolve() == out.resolve():
        raise InputError(f"--out and --new both name {out}", "give --out another name")
    with asked.session(suite) as session, ExitStack() as stack:
        opening.refuse_hazards(repro, asked, session)
        releases = _releases(suite, asked.tf, good, session)
        cells = [opening.plan(suite, repro, asked, session, release) for release in releases]
        sides = stack.enter_context(opening.sides(session, cells))
        for side in sides:
            side.leave_out(out)
            if draft:
                side.leave_out(draft)
        started = time.monotonic()
        log.info("running %s on %s", repro.path.name, " and ".join(cell.tf for cell in cells))
        bad_side = sides[0]
        good_side = sides[1] if len(sides) > 1 else None
        also_failing: tuple[str, ...] = ()
        unusable: tuple[str, ...] = ()
        if good is None and not isinstance(session.backend, OwnPython):
            # Refuse a script that does not fail before installing more releases for it.
            first_failure(bad_side, has_good=False)
            paused = time.monotonic()
            search = stack.enter_context(good_release.search(bad_side, asked))
            # The search counts neither towards the budget nor towards the reported time.
            started += time.monotonic() - paused
            good_side, also_failing, unusable = search.good, search.failing, search.unusable
            if good_side:
                sides = [bad_side, good_side]

        for side in sides:
            keras_used.ask_early(session, side.cell.spec, side.environment.lock)
        reduction = Reduction(bad_side, good_side)
        # It is not known yet which of the script's strings will stay, so none is shown.
        log.info("keeping: %s", reduction.detail(published=""))
        log.info("the best so far is always in %s", out)
        best = _BestScript(out, sides, started)
        written_draft = None
        try:
            stop = reduction.run(started + (budget or math.inf), best.save)
            if draft:
                _write_draft(reduction, draft)
                written_draft = draft.absolute()
        except KeyboardInterrupt:
            if not best.source:
                raise
            # The interrupt may have come while the script was being saved.
            output.write(out, best.source)
            stop = "interrupted"
        ran_with = {}
        for side in sides:
            packages = side.environment.lock.versions
            ran_with[side.cell.tf] = keras_used.of_cell(session, side.cell, packages)

    confirmed = reduction.confirmation is not None and reduction.confirmation.ever_holds
    return ReduceResult(
        source=best.source,
        out=out.absolute(),
        lines_before=sum(map(count_lines, (repro.source, *repro.helpers.values()))),
        lines_after=count_lines(best.source),
        trials=sum(side.ran for side in sides),
        reused=sum(side.reused for side in sides),
        seconds=round(time.monotonic() - started, 1),
        bad=bad_side.cell.tf,
        good=good_side.cell.tf if good_side else None,
        ran_with=ran_with,
        also_failing=also_failing,
        unusable=unusable,
        detail=reduction.detail(best.source),
        stop=stop,
        confirmed=confirmed,
        fresh=reduction.confirmation,
        kept_computation=bool(reduction.rules.facts.check) and not good_side,
        lines_to_review=neutral.lines_with_own_texts(best.source),
        draft=written_draft,
        exit_status=_exit_status(stop, confirmed),
    )


def _exit_status(stop: Stop, confirmed: bool) -> Exit:
    if stop == "interrupted":
        return Exit.INTERRUPTED
    return Exit.OK if confirmed and stop != "broken" else Exit.CHANGED


class _BestScript:
    """Keeps the best script so far on disk, and logs the progress."""

    def __init__(self, path: Path, sides: list[Side], started: float) -> None:
        self.source = ""
        self._path, self._sides, self._started = path, sides, started

    def save(self, source: str) -> None:
        source = published(source, self._sides[0].privacy)
        before, self.source = self.source, source
        output.write(self._path, source)
        if (lines := count_lines(source)) != count_lines(before):
            trials = sum(side.ran + side.reused for side in self._sides)
            seconds = time.monotonic() - self._started
            log.info("%4d lines at trial %d, after %.0f s", lines, trials, seconds)


def _write_draft(reduction: Reduction, path: Path) -> None:
    questions, confirmation = reduction.questions, reduction.confirmation
    needs_variables = confirmation is None or "variables" in confirmation.needs
    source = reduction.history[-1].source
    drafting.write(questions.bad, source, path, questions.chances, with_variables=needs_variables)


def _releases(suite: Suite, bad: str | None, good: str | None, session: Session) -> list[Release]:
    """Find the bad release, and then the good one if the user has named it."""
    if good == NO_GOOD:
        good = None
    if isinstance(session.backend, OwnPython):
        if good:
            raise InputError(
                "--python names one environment; drop --good, or give a version, like 3.10"
            )
        return [session.backend.release(suite.matrix)]
    if not bad:
        raise InputError("--bad is missing", "name the release on which it fails, like --bad 2.16")
    bad_release = find_release(suite, bad, session.platform)
    if not good:
        return [bad_release]
    passing_release = find_release(suite, good, session.platform)
    if passing_release == bad_release:
        raise InputError(f"--bad and --good are both {bad_release.tf}", "name two releases")
    return [bad_release, passing_release]
