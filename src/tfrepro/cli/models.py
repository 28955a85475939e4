"""`tfrepro models`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from tfrepro.cli import options
from tfrepro.cli.options import LIMITS, OUT, WHAT, option
from tfrepro.errors import InputError
from tfrepro.planning.options import DEFAULT_MEMORY_MB, Options

commands = typer.Typer()


@commands.command(rich_help_panel=options.RUN)
def models(
    paths: Annotated[
        list[str] | None, Argument(metavar="PATH", help="Saved models, or folders of them.")
    ] = None,
    saved_in: Annotated[
        str | None, option(WHAT, "The release whose outputs are right.", "--from", metavar="TF")
    ] = None,
    imports: Annotated[
        list[str] | None,
        option(WHAT, "A module with custom objects, or build_model.", "--import", metavar="MODULE"),
    ] = None,
    inputs: Annotated[
        Path | None, option(WHAT, "Arrays to call the model with.", metavar="FILE.npz")
    ] = None,
    tf: options.Releases = None,
    forced: options.With = None,
    env: options.Env = None,
    backend: options.Backend = "local",
    drop_envs: options.DropEnvs = False,
    timeout: Annotated[
        float | None,
        option(LIMITS, "Seconds for one load; by default, 600.", metavar="S", min=1, max=1e6),
    ] = None,
    memory: options.Memory = DEFAULT_MEMORY_MB,
    jobs: options.Jobs = None,
    json: options.Json = False,
    quiet: options.Quiet = False,
    verbose: options.Verbose = False,
) -> None:
    """Load saved models in other releases (by default the latest), and compare their outputs.

    Loading can run code from the file: add `--backend docker` for one that you do not trust.
    Without a path, shows what the survey of small models has recorded.

    Exits 0 when every ordinary load gives the same outputs, 1 when one does not, 2 on bad input,
    and 3 when a release could not be run.
    """
    from tfrepro.answers.models import surveyed
    from tfrepro.project.suite import Suite
    from tfrepro.render import models as render
    from tfrepro.results.surveys.crossings import ModelRecord
    from tfrepro.workflows.models.check import check_models
    from tfrepro.workflows.request import Request, with_set_up

    suite = Suite.find()
    if not paths:
        if imports or inputs or forced or env:
            raise InputError("no model is named; give its path, as in `tfrepro models model.h5`")
        record = ModelRecord.of(suite)
        saved, loaded = surveyed(suite, record, saved_in), surveyed(suite, record, tf)
        if json:
            options.print_json(render.record_as_object(record, saved, loaded))
        else:
            render.show_record(OUT, record, saved, loaded)
        return
    how = Options(forced=tuple(forced or ()), timeout=timeout, memory_mb=memory)
    how = with_set_up(how, None, env or (), ())
    asked = Request(paths, tf, how, backend, jobs, drop_envs=drop_envs)
    with options.interruptible("the environments that were built are kept"):
        report = check_models(suite, asked, saved_in, imports or (), inputs)
    if json:
        options.print_json(render.as_object(report))
    else:
        render.show(OUT, report)
    raise typer.Exit(report.status)
