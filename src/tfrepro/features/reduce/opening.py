"""Reading the script, checking that it is safe to cut, and opening its environments."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from tfrepro.errors import InputError
from tfrepro.execution import trial_cache
from tfrepro.execution.backends.own import OwnPython
from tfrepro.execution.session import Session
from tfrepro.features.reduce import start
from tfrepro.features.reduce.edits import hazards
from tfrepro.features.reduce.edits.privacy import Privacy
from tfrepro.features.reduce.sides import Side
from tfrepro.planning.cells import Cell, plan_cell
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.catalogue.code import try_parse
from tfrepro.project.catalogue.copying import TooMuchToCopy
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.running.request import Request
from tfrepro.running.trials import trial_of, workspace_of


def refuse_in_place(in_place: bool) -> None:
    """Raise `InputError` if `--in-place` was given."""
    if in_place:
        raise InputError(
            "--in-place: a script that is cut may harm your files, so it runs in a copy",
            "name what it reads in the script or in its arguments, so that this is copied",
        )


def read(suite: Suite, asked: Request) -> Repro:
    """Read the one requested script, to be run as `python` would run it."""
    try:
        repro, *others = asked.repros(suite)
        if others:
            raise InputError(f"{asked.targets[0]} holds several scripts; name one of them")
        repro = replace(repro.without_tools() or repro, entry=None, library=None, workarounds={})
        workspace_of(repro, asked.options)
    except TooMuchToCopy as error:
        # The usual remedy is `--in-place`, which is refused here.
        raise InputError(error.problem, "point the script at a smaller sample") from None
    return repro


def refuse_hazards(repro: Repro, asked: Request, session: Session) -> None:
    """Raise `InputError` if a cut could make the script damage files that nothing protects."""
    if session.backend.name == "docker":
        return
    scripts = {repro.path.name: repro.tree}
    for name, source in repro.helpers.items():
        if tree := try_parse(source):
            scripts[name] = tree
    typed = [*asked.options.arguments, *(value for _, value in asked.options.env)]
    if hazard := hazards.find(scripts, typed, confined=session.can_confine):
        limit = "a file's mode and times" if session.can_confine else "your files on this machine"
        options = asked.options
        privacy = Privacy.of(_sources(repro), dict(options.env), options.arguments, {})
        code = privacy.mask(hazard.code)
        raise InputError(
            f"{hazard.place}: with lines cut from around it, `{code}` could reach outside"
            f" the trial's folder, and tfrepro cannot protect {limit}",
            "use --backend docker",
        )


def plan(suite: Suite, repro: Repro, asked: Request, session: Session, release: Release) -> Cell:
    """Work out what the script needs on a release. Raises `InputError` if it cannot run there."""
    cell = plan_cell(repro, None, release, suite.matrix, asked.options, Record(suite).packages.fits)
    if isinstance(session.backend, OwnPython):
        cell = session.backend.adapt(cell) or cell
    if cell.skip:
        raise InputError(f"{repro.path.name} cannot run on {cell.tf}: {cell.skip}")
    return cell


@contextmanager
def sides(session: Session, cells: Sequence[Cell]) -> Iterator[list[Side]]:
    """Install and check the environment of each cell."""
    with ExitStack() as stack:
        outside = workspace_of(cells[0].repro, cells[0].options).outside
        key = stack.enter_context(trial_cache.watching(outside))
        privacy = _privacy_of(cells[0])
        found = []
        for cell in cells:
            environment = stack.enter_context(session.environment(cell.spec))
            found.append(Side(session, cell, environment, key, privacy))
        checked = [side.environment for side in found if side.cell.needs_health]
        session.map(lambda environment: environment.check_health(environment, True), checked)
        yield found


@contextmanager
def beside(other: Side, cell: Cell) -> Iterator[Side]:
    """Open one more release for the same script. If that fails, the session can still be used."""
    with other.session.environment(cell.spec) as environment:
        environment.check_health(environment, True)
        side = Side(other.session, cell, environment, other.outside, other.privacy)
        for path in other.left_out:
            side.leave_out(path)
        yield side


def is_installed(session: Session, release: Release) -> bool:
    """Say whether a release can be used without downloading TensorFlow."""
    lock = session.locks.find(EnvironmentSpec.plain(release))
    return lock is not None and session.backend.has(lock)


def _privacy_of(cell: Cell) -> Privacy:
    files = trial_of(cell, None).files
    return Privacy.of(_sources(cell.repro), cell.env, cell.options.arguments, files)


def _sources(repro: Repro) -> list[str]:
    """List the user's code as it is written, with its comments, and as it will be cut."""
    written = [source for source in (repro.source, *repro.helpers.values()) if try_parse(source)]
    return [*written, *start.single_scripts(repro)]
