"""The step with which the report of `tfrepro run` ends."""

import shlex
from collections.abc import Sequence
from itertools import pairwise

from tfrepro import versions
from tfrepro.features.run.result import CellResult, RunResult
from tfrepro.record.surveys.rewrites import offers
from tfrepro.verdicts.judge import Verdict

_TO_BISECT = "to find the cause, give `tfrepro bisect` the same script and flags, with"


def after(result: RunResult) -> str:
    """Choose the step that fits what the run found."""
    if any(each.verdict is Verdict.ERROR for each in result.results):
        return "`tfrepro doctor` checks this machine, and --resume runs what is left."
    if any(each.compared == "limited" for each in result.results):
        return "run it again with a higher --timeout or --memory."
    if not any(each.verdict is not Verdict.SKIP for each in result.results):
        return "choose other scripts or releases; `tfrepro list` names the repros."
    if result.measured:
        return _after_measuring(result)
    if own := [each for each in result.results if each.script != "repro"]:
        return _after_own_scripts(result, own)
    return _after_repros(result)


def _after_measuring(result: RunResult) -> str:
    for measured in result.measured:
        for step in measured.regressions:
            if step is not measured.drift:
                measure = shlex.quote(measured.measure)
                return f"{_TO_BISECT} `--measure {measure} --tf {step.before},{step.after}`."
    return "`--tf all` measures every release, and a lower --threshold finds smaller changes."


def _after_own_scripts(result: RunResult, own: Sequence[CellResult]) -> str:
    has_failed = any(each.verdict.shows_bug for each in own)
    has_broken = any(each.verdict is Verdict.OTHER for each in own)
    if result.known_bugs is not None and (has_failed or has_broken):
        return "`tfrepro repair SCRIPT --python EXE` finds the fewest changes that make it run."
    for error in reversed(result.known_errors):
        fixes = [fix for match in error.matches for fix in match.fixes]
        fixes += [fix for fact in error.facts for fix in fact.fixes]
        if offers.on_releases(fixes, [error.tf]):
            command = f"tfrepro upgrade . --tf {versions.minor(error.tf)} --run SCRIPT"
            return f"`{command}` works out the edits, and checks that the numbers stay the same."
    if releases := _where_it_begins_or_ceases_to_fail(own):
        return f"{_TO_BISECT} `--tf {releases}`."
    if has_broken:
        return "supply what the details name, with --with, -r, --env, or arguments after `--`."
    if has_failed:
        return "`tfrepro repair SCRIPT` looks for versions with which it runs."
    if any(group.diff for group in result.outputs):
        return "to find the cause, give `tfrepro bisect` the same script and flags."
    if len({each.tf for each in own}) > 1 and not result.outputs:
        return "a pass does not show that the numbers are the same; `--compare output` checks that."
    return "`tfrepro scan . --tf all` looks for trouble in the code that did not run."


def _where_it_begins_or_ceases_to_fail(own: Sequence[CellResult]) -> str | None:
    """Give the first two neighbouring releases on which one script differs, as a value of --tf."""
    judged = [each for each in own if each.verdict.is_conclusive]
    judged.sort(key=lambda each: (each.repro, each.variant or "", versions.order(each.tf)))
    for older, newer in pairwise(judged):
        is_one_script = (older.repro, older.variant) == (newer.repro, newer.variant)
        if is_one_script and older.verdict.shows_bug != newer.verdict.shows_bug:
            return f"{older.tf},{newer.tf}"
    return None


def _after_repros(result: RunResult) -> str:
    for each in result.results:
        if each.changes:
            return f"`tfrepro show {each.repro}` has the record; review each difference from it."
    for each in result.results:
        if each.verdict.shows_bug:
            return f"`tfrepro show {each.repro}` explains that failure, with its workarounds."
    return f"`tfrepro show {result.results[0].repro}` says where that failure does appear."
