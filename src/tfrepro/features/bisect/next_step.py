"""The step that follows the report of `tfrepro bisect`. It is no part of the report itself."""

import shlex

from tfrepro.features.bisect.result import BisectedChange, BisectResult
from tfrepro.verdicts.judge import Verdict

# A longer script is worth cutting down before it goes into an issue.
_SHORT_LINES = 25


def after(result: BisectResult) -> str:
    """Choose the step that fits what the search found."""
    if result.changes:
        return _after_a_change(result, result.changes[-1])
    if not any(each.verdict.is_conclusive for each in result.sweep):
        return "supply what the report names, with --with, -r, --env, or arguments after `--`."
    if result.measured:
        return "a quieter machine, or a lower --threshold, shows smaller changes."
    if any(each.verdict is Verdict.PASS for each in result.sweep):
        return "try more releases with `--tf all`, or `--trials 20` if it fails only at times."
    return "`tfrepro repair SCRIPT` also tries older releases, and other versions of its packages."


def _after_a_change(result: BisectResult, change: BisectedChange) -> str:
    is_a_failure = change.step is None and change.diff is None
    if is_a_failure and change.kind == "fixed":
        return f"use {change.sides[1].label}, on which it passes."
    if result.known:
        known = result.known[0]
        command = shlex.join(["tfrepro", "show" if known.kind == "repro" else "api", known.subject])
        return f"read `{command}` before you report this. It says what is known, and what to do."
    is_long = len(result.script.splitlines()) > _SHORT_LINES
    if is_a_failure and is_long and change.before != change.after and not result.package:
        command = f"tfrepro reduce SCRIPT --bad {change.after} --good {change.before}"
        return f"`{command}` cuts the script down for a bug report."
    project = change.cause.package if change.cause else "TensorFlow"
    return (
        "read the report for anything private."
        f" If the change is not deliberate, send it to {project}."
    )
