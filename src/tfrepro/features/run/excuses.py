"""Which skips `--expect pass` accepts."""

from collections.abc import Sequence
from dataclasses import replace

from tfrepro.features.run.outcome import Outcome
from tfrepro.running.request import Request
from tfrepro.verdicts.judge import Verdict


def without_idle_excuses(outcomes: Sequence[Outcome], asked: Request) -> list[Outcome]:
    """Excuse a skip only while every script, and every release that was named, runs somewhere.

    A script may say that it does not apply to a release. But if it then runs on none, or nothing
    runs on a release of `--tf`, something that was asked for has not been checked.
    """
    ran = [outcome.cell for outcome in outcomes if outcome.verdict is not Verdict.SKIP]
    scripts = {cell.repro.id for cell in ran}
    releases = {cell.tf for cell in ran}
    checked = []
    for outcome in outcomes:
        # Another shard may have the releases that a script applies to.
        script_is_idle = outcome.cell.repro.id not in scripts and not asked.shard
        release_is_idle = outcome.cell.tf not in releases and bool(asked.tf)
        is_excused = outcome.is_excused and bool(ran) and not (script_is_idle or release_is_idle)
        checked.append(replace(outcome, is_excused=is_excused))
    return checked
