"""Running the script as it was given, to see it fail or to say why there is nothing to reduce."""

import ast
import re
from dataclasses import dataclass, replace

from tfrepro.errors import InputError
from tfrepro.features.reduce.edits import magics, modules, writing
from tfrepro.features.reduce.sides import Side
from tfrepro.project.catalogue.code import try_parse
from tfrepro.project.catalogue.repro import Repro
from tfrepro.verdicts import sameness
from tfrepro.verdicts.judge import Verdict
from tfrepro.verdicts.sameness import Failure
from tfrepro.worker.protocol import Ending, Observation, Runner, Trial

_DENIED = re.compile(r"(?im)^.*(permission denied|errno = 13|invalid cross-device link).*")


@dataclass(frozen=True)
class ObservedFailure:
    """A failure, with the run that showed it and the number of runs that it took."""

    failure: Failure
    seen: Observation
    runs: int


def run_until_failure(side: Side, trial: Trial, runs: int) -> ObservedFailure | None:
    """Run a trial until it fails, at most `runs` times."""
    for number in range(runs):
        seen = side.observe(trial, number)
        if failure := sameness.failure_of(seen, by_match=_is_by_match(side)):
            return ObservedFailure(failure, seen, number + 1)
    return None


def require_failure(side: Side, trial: Trial, runs: int, *, may_hang: bool) -> ObservedFailure:
    """Run the user's script until it fails. Raises `InputError` if there is nothing to reduce."""
    found = run_until_failure(side, trial, runs)
    if refusal := _refusal(side, found.seen if found else side.observe(trial), found, may_hang):
        side.forget(trial, runs)
        raise InputError(f"{side.cell.repro.path.name} {refusal}")
    assert found
    return found


def require_pass(side: Side) -> Observation:
    """Run the user's script on the good release. Raises `InputError` if it does not pass."""
    seen = side.observe(side.original)
    if side.has_passed(seen):
        return seen
    side.forget(side.original)
    refusal = _refused_write(side, seen) or (
        f"fails on --good {side.cell.tf} too: {side.detail(seen)};"
        " choose another release, or leave --good out"
    )
    raise InputError(f"{side.cell.repro.path.name} {refusal}")


def single_scripts(repro: Repro) -> list[str]:
    """List the ways to write the user's code as one plain script, the most complete first."""
    tree, written = (repro.tree, {}) if repro.is_python else magics.as_script(repro.cells)
    helpers = repro.helpers | written
    merged = [writing.script_of(modules.inlined(tree, helpers))] if helpers else []
    alone = repro.source if repro.is_python else writing.script_of(tree)
    return [source for source in (*merged, alone) if try_parse(source)]


def with_source(side: Side, source: str) -> Trial:
    """Describe the user's trial with other code, which plain `python` runs if it can."""
    script, tree = side.script, ast.parse(source)
    if magics.needs_ipython(tree):
        script = replace(script, runner=Runner.IPYTHON, cells=[source])
    elif script.runner is not Runner.PYTEST:
        script = replace(script, runner=Runner.PYTHON, cells=[])
    return replace(side.original, program=replace(script, source=source))


def _is_by_match(side: Side) -> bool:
    return any(signature.output for signature in side.cell.signatures)


def _refusal(
    side: Side, seen: Observation, found: ObservedFailure | None, may_hang: bool
) -> str | None:
    """Say why this run cannot be reduced, and what to do about it. Return None if it can."""
    cell, judgement = side.cell, side.judge(seen)
    kind = found.failure.kind if found else None
    # A line that `--match` asks for may itself say "permission denied".
    if (kind != "log" or seen.refused_write) and (refusal := _refused_write(side, seen)):
        return refusal
    if kind == "hang":
        advice = "if it hangs, give --timeout or --good, and if it is slow, a longer --timeout"
        return None if may_hang else f"on {cell.tf} still ran after {cell.timeout:g} s; {advice}"
    if found and judgement.verdict is Verdict.FAIL:
        return None
    if judgement.verdict is Verdict.OTHER:
        is_a_mismatch = cell.options.match and not seen.listed_incomplete_folder
        problem = "does not show --match" if is_a_mismatch else "cannot be reduced"
        return f"on {cell.tf} {problem}: {side.detail(seen)}"
    if cell.options.match:
        return f"on {cell.tf} does not fail, and does not show --match; see its output: {seen.log}"
    return (
        f"on {cell.tf} does not fail; name a logged error with --match,"
        " or give --trials if it fails only sometimes"
    )


def _refused_write(side: Side, seen: Observation) -> str | None:
    """Explain a write that the confinement blocked. That error is not the script's own failure."""
    refused = seen.refused_write
    if not refused and side.original.confined and seen.ending is not Ending.FINISHED:
        # The worker sees only the writes of Python code, so read the error for the others.
        messages = "\n".join(raised.message for raised in sameness.raised_by(seen))
        if denied := _DENIED.search(messages or seen.output[-2000:]):
            refused = denied[0].strip()[:300]
    if not refused:
        return None
    return (
        f"writes outside its own folder, which a trial may not do ({side.privacy.mask(refused)});"
        " make the path relative, or use --backend docker"
    )
