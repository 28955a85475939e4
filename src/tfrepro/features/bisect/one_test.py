"""One test of a project, as cells that `bisect` can search."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from tfrepro.errors import InputError, Unavailable, Unresolvable, explain
from tfrepro.execution.session import Session
from tfrepro.planning.cells import Cell
from tfrepro.planning.options import Options
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.catalogue.metadata import Settings, Variant
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.catalogue.script import read_script
from tfrepro.project.matrix.model import Release
from tfrepro.running.projects.fitter import Fitter
from tfrepro.running.projects.project import DEFAULT_TIMEOUT, Project
from tfrepro.worker.protocol import Runner


def as_repro(target: str) -> Repro:
    """Read the file of a test that is named as `PATH::TEST`."""
    if not (path := Path(target.partition("::")[0])).is_file():
        raise InputError(f"{path}: no such file; write it like tests/test_x.py::test_y")
    return replace(
        read_script(path.resolve()),
        id=target,
        settings=Settings(title=target),
        runner=Runner.PYTEST,
        entry=None,
        idle="pytest found no such test",
        helpers={},
    )


def planner(
    project: Project, repro: Repro, releases: Sequence[Release], options: Options, session: Session
) -> Callable[[Variant | None, str], Cell]:
    """Make a function that gives the test's cell on a release, with the project fitted to it."""
    options = replace(options, timeout=options.timeout or DEFAULT_TIMEOUT)
    fitter = Fitter(project.needs, releases, options, session)

    @cache
    def cell(_: Variant | None, tf: str) -> Cell:
        release = session.suite.matrix.release(tf)
        try:
            fitted = fitter.fit(release)
            trial = project.trial(fitted.lock)
        except (Unresolvable, Unavailable) as error:
            return Cell(repro, None, EnvironmentSpec.plain(release), options, explain(error))
        return Cell(
            repro, None, fitted.spec, options, add_ons=tuple(fitted.add_ons), project_trial=trial
        )

    return cell
