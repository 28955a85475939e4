"""Writing the draft of a repro: from the template, or from a script that was seen to fail."""

import ast
import logging
from dataclasses import replace
from pathlib import Path

from tfrepro import files, masking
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
from tfrepro.project.catalogue import template
from tfrepro.project.catalogue.block import without_block
from tfrepro.project.catalogue.script import read_script
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.running.request import Request
from tfrepro.running.trials import judge_trial, trial_of
from tfrepro.verdicts.judge import Judgement, Verdict, combine

log = logging.getLogger(__name__)


def from_template(suite: Suite, library: str, repro_id: str) -> Path:
    """Write an empty draft, and return its path."""
    path = output.draft_path(suite, library, repro_id)
    files.write_text(path, template.filled())
    return path


def from_script(suite: Suite, library: str, repro_id: str, asked: Request) -> tuple[Path, str]:
    """Draft a repro from a whole script. Return its path, and the release on which it failed."""
    path = output.draft_path(suite, library, repro_id)
    repro = opening.read(suite, asked)
    may_hang = bool(asked.options.timeout)
    refusals = []
    with asked.session(suite) as session:
        for release in _releases(suite, asked, session):
            try:
                cell = opening.plan(suite, repro, asked, session, release)
                with opening.sides(session, [cell]) as (side,):
                    # Nothing is cut, so the script may do all that it does under `tfrepro run`.
                    side.original = replace(side.original, confined=False)
                    start.require_failure(side, side.original, cell.trials, may_hang=may_hang)
                    write(side, start.single_scripts(repro)[0], path, cell.trials)
                    return path, cell.tf
            except InputError as error:
                refusals.append(error)
    raise InputError(str(refusals[0]), None if asked.tf else "--tf names a release to try")


def write(side: Side, source: str, path: Path, trials: int, *, with_variables: bool = True) -> None:
    """Write the draft of a script that fails on `side`, and warn if the draft does not fail."""
    source = formatted(without_block(source))
    trial = replace(start.with_source(side, source), traced=True)
    found = start.require_failure(side, trial, trials, may_hang=True)
    privacy = side.privacy.with_trace(found.seen.trace)
    signature = drafts.signature_of(found.failure, found.seen, privacy.mask_detail)
    settings = signature.model_dump(exclude_defaults=True)
    if found.failure.kind == "hang":
        settings["timeout"] = side.cell.timeout
    if trials > 1:
        settings["trials"] = trials
    if variables := _variables(side, with_variables):
        settings["env"] = variables
    source = published(source, privacy)
    output.write(path, formatted(drafts.write(source, settings, _dependencies(side))))
    if magics.needs_ipython(ast.parse(source)):
        log.warning("the draft has lines that only IPython runs; rewrite them for plain python")

    judgement = _run_draft(side, path, trials)
    if not judgement.verdict.shows_bug:
        outcome = "a pass"
        if judgement.verdict is Verdict.OTHER:
            outcome = privacy.mask_detail(judgement.describe(can_run_in_place=False))
        log.warning(
            "the draft needs mending before it shows the failure: on %s it gives %s",
            side.cell.tf,
            outcome,
        )


def _run_draft(side: Side, path: Path, trials: int) -> Judgement:
    """Run the draft as a repro, without the pattern, arguments and variables that were typed."""
    options = replace(side.cell.options, match=None, arguments=(), env=())
    draft = replace(side.cell, repro=read_script(path, path.parent.name), options=options)
    trial = replace(trial_of(draft, "reproduce"), confined=side.original.confined)
    return combine([judge_trial(draft, side.observe(trial, number)) for number in range(trials)])


def _dependencies(side: Side) -> list[str]:
    """List one requirement for each package, with any password in its address redacted."""
    options, repro = side.cell.options, side.cell.repro
    by_priority = [*options.forced, *options.requirements, *repro.dependencies, *repro.add_ons]
    # TensorFlow has no version here, because a repro runs on every release.
    by_package = {"tensorflow": "tensorflow"}
    for requirement in reversed(by_priority):
        if package_name(requirement) != "tensorflow":
            by_package[package_name(requirement)] = requirement
    return [masking.mask(each).replace(masking.MASK, REDACTED) for each in by_package.values()]


def _variables(side: Side, with_typed: bool) -> dict[str, str]:
    """Choose the draft's environment variables.

    A value from `--env` may be private, so it becomes a TODO unless it is a switch such as `1`. A
    value from the script's own block stays, unless it holds a secret.
    """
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
    """List the releases to try, newest first: `--tf`, or the installed ones, or else the latest."""
    if isinstance(session.backend, OwnPython):
        return [session.backend.release(suite.matrix)]
    if asked.tf:
        return asked.releases(suite, [], session.platform)[::-1]
    every = list(suite.matrix.releases)[::-1]
    return [release for release in every if opening.is_installed(session, release)] or every[:1]
