"""Writing the draft of a repro from a script that has been seen to fail."""

import ast
import logging
from dataclasses import replace
from pathlib import Path

from tfrepro import masking
from tfrepro.errors import InputError
from tfrepro.execution.backends.own import OwnPython
from tfrepro.execution.session import Session
from tfrepro.features.reduce import opening, output, start
from tfrepro.features.reduce.edits import drafts, magics
from tfrepro.features.reduce.edits.privacy import is_switch
from tfrepro.features.reduce.edits.redacting import REDACTED
from tfrepro.features.reduce.formatting import formatted, published
from tfrepro.features.reduce.sides import Side
from tfrepro.formats import package_name
from tfrepro.project.catalogue.block import without_block
from tfrepro.project.catalogue.script import read_script
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.running.request import Request
from tfrepro.running.trials import judge_trial, trial_of
from tfrepro.verdicts.judge import Verdict, combine

log = logging.getLogger(__name__)


def from_script(suite: Suite, asked: Request, path: Path) -> str:
    """Draft a repro from a whole script. Return the first release on which it was seen to fail."""
    repro = opening.read(suite, asked)
    with asked.session(suite) as session:
        refusals = []
        for release in _releases(suite, asked, session):
            try:
                with opening.sides(
                    session, [opening.plan(suite, repro, asked, session, release)]
                ) as (side,):
                    # Nothing is cut, so it may do all that it does under `tfrepro run`.
                    side.original = replace(side.original, confined=False)
                    start.require_failure(
                        side, side.original, side.cell.trials, may_hang=bool(asked.options.timeout)
                    )
                    write(side, start.single_scripts(repro)[0], path, side.cell.trials)
                    return side.cell.tf
            except InputError as error:
                refusals.append(error)
    raise InputError(str(refusals[0]), None if asked.tf else "--tf names a release to try")


def write(side: Side, source: str, path: Path, trials: int, *, with_variables: bool = True) -> None:
    """Write the draft of a script that fails on `side`, and warn if the draft does not."""
    cell, source = side.cell, formatted(without_block(source))
    trial = replace(start.with_source(side, source), traced=True)
    found = start.require_failure(side, trial, trials, may_hang=True)
    privacy = side.privacy.with_trace(found.seen.trace)
    signature = drafts.signature_of(found.failure, found.seen, privacy.mask_detail)
    settings = signature.model_dump(exclude_defaults=True)
    if found.failure.kind == "hang":
        settings["timeout"] = cell.timeout
    if trials > 1:
        settings["trials"] = trials
    if variables := _variables(side, with_variables):
        settings["env"] = variables
    wanted = [
        *cell.options.forced,
        *cell.options.requirements,
        *cell.repro.dependencies,
        *cell.repro.add_ons,
    ]
    needed = {package_name(each): each for each in ("tensorflow", *reversed(wanted))} | {
        "tensorflow": "tensorflow"
    }
    dependencies = [masking.mask(each).replace(masking.MASK, REDACTED) for each in needed.values()]
    source = published(source, privacy)
    output.write(path, formatted(drafts.write(source, settings, dependencies)))
    if magics.needs_ipython(ast.parse(source)):
        log.warning("the draft has lines that only IPython runs; rewrite them for plain python")

    options = replace(cell.options, match=None, arguments=(), env=())
    draft = replace(cell, repro=read_script(path, path.parent.name), options=options)
    trial = replace(trial_of(draft, "reproduce"), confined=side.original.confined)
    judgement = combine([judge_trial(draft, side.observe(trial, n)) for n in range(trials)])
    if not judgement.verdict.shows_bug:
        log.warning(
            "the draft needs mending before it shows the failure: on %s it gives %s",
            cell.tf,
            privacy.mask_detail(judgement.detail)
            if judgement.verdict is Verdict.OTHER
            else "a pass",
        )


def _variables(side: Side, with_typed: bool) -> dict[str, str]:
    """Choose the draft's variables. Of those that were typed, only a switch keeps its value."""
    own = side.cell.repro.settings.env
    variables = {}
    for name, value in side.cell.env.items():
        is_own = own.get(name) == value
        if is_switch(value) or (is_own and masking.mask(value, side.privacy.secrets) == value):
            variables[name] = value
        elif is_own or with_typed:
            variables[name] = "TODO: a value that may be published"
    return variables


def _releases(suite: Suite, asked: Request, session: Session) -> list[Release]:
    """Those of `--tf`; without it, those that are installed, or else the latest. Newest first."""
    if isinstance(session.backend, OwnPython):
        return [session.backend.release(suite.matrix)]
    if asked.tf:
        return asked.releases(suite, [], session.platform)[::-1]
    every = list(suite.matrix.releases)[::-1]
    return [release for release in every if opening.is_installed(session, release)] or every[:1]
