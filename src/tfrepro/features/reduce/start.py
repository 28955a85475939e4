"""Seeing a script fail as it was given, or saying why there is nothing to reduce."""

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
class Sighting:
    """A failure, with the run that showed it and the number of runs that it took."""

    failure: Failure
    seen: Observation
    runs: int


def watch(side: Side, trial: Trial, runs: int) -> Sighting | None:
    """Run a trial until it fails, at most `runs` times."""
    for number in range(runs):
        seen = side.observe(trial, number)
        if failure := sameness.failure_of(seen, by_match=_is_by_match(side)):
            return Sighting(failure, seen, number + 1)
    return None


def require_failure(side: Side, trial: Trial, runs: int, *, may_hang: bool) -> Sighting:
    """See the user's script fail. Raises `InputError` if it does not, or not by its own doing."""
    found = watch(side, trial, runs)
    if refusal := _refusal(side, found.seen if found else side.observe(trial), found, may_hang):
        side.forget(trial, runs)
        raise InputError(f"{side.cell.repro.path.name} {refusal}")
    assert found
    return found


def require_pass(side: Side) -> Observation:
    """See the user's script pass. Raises `InputError` if it does not."""
    seen = side.observe(side.original)
    if side.has_passed(seen):
        return seen
    side.forget(side.original)
    refusal = _denial(side, seen) or (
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


def _refusal(side: Side, seen: Observation, found: Sighting | None, may_hang: bool) -> str | None:
    """Say why what was seen is no failure to reduce, and what to do; None if it is one."""
    cell, kind, judgement = side.cell, found and found.failure.kind, side.judge(seen)
    if (kind != "log" or seen.refused_write) and (denial := _denial(side, seen)):
        return denial
    if kind == "hang":
        advice = "if it hangs, give --timeout or --good, and if it is slow, a longer --timeout"
        return None if may_hang else f"on {cell.tf} still ran after {cell.timeout:g} s; {advice}"
    if found and judgement.verdict is Verdict.FAIL:
        return None
    if seen.listed_hollow:
        return (
            f"lists the folder '{seen.listed_hollow}', which is too full to copy unasked;"
            " name the folder in the script or in its arguments, so that it is copied"
        )
    if judgement.verdict is Verdict.OTHER:
        problem = "does not show --match" if cell.options.match else "cannot be reduced"
        return f"on {cell.tf} {problem}: {side.detail(seen)}"
    if cell.options.match:
        return f"on {cell.tf} does not fail, and does not show --match; see its output: {seen.log}"
    return (
        f"on {cell.tf} does not fail; name a logged error with --match,"
        " or give --trials if it fails only sometimes"
    )


def _denial(side: Side, seen: Observation) -> str | None:
    """A write that the confinement has refused is no failure of the script's."""
    said = "\n".join(raised.message for raised in sameness.raised_by(seen)) or seen.output[-2000:]
    denied = side.original.confined and seen.ending is not Ending.FINISHED and _DENIED.search(said)
    if not (what := seen.refused_write or (denied and denied[0].strip()[:300])):
        return None
    return (
        f"writes outside its own folder, which a trial may not do ({side.privacy.mask(what)});"
        " make the path relative, or use --backend docker"
    )
