"""`tfrepro survey`."""

from contextlib import nullcontext
from typing import Annotated

import typer
from typer import Argument

from tfrepro.cli import options
from tfrepro.cli.options import WHAT, option
from tfrepro.render.console import without_commands

commands = typer.Typer()


@commands.command(rich_help_panel=options.KEEP)
def survey(
    kinds: Annotated[
        list[str] | None,
        Argument(metavar="SURVEY", help="api, packages or models; by default, all."),
    ] = None,
    probe: Annotated[
        list[str] | None, option(WHAT, "Only this probe, such as numpy or names.", metavar="NAME")
    ] = None,
    stale: Annotated[
        bool,
        option(WHAT, "Only what the record lacks, or has for an older probe or lock.", "--stale"),
    ] = False,
    shard: options.Shard = None,
    resume: options.Resume = False,
    tf: options.Releases = None,
    backend: options.Backend = "local",
    drop_envs: options.DropEnvs = False,
    jobs: options.Jobs = None,
    check: options.Check = False,
    json: options.Json = False,
    quiet: options.Quiet = False,
    verbose: options.Verbose = False,
) -> None:
    """Measure the names, package versions and saved models of each release, and record them.

    Exits 0 when nothing contradicts the record, 1 when a verdict changed, 2 on bad input, and 3
    when a probe could not be run.
    """
    from tfrepro.project.suite import Suite
    from tfrepro.render import generated
    from tfrepro.render import survey as render
    from tfrepro.workflows.survey import job

    asked = job.SurveyRequest(
        kinds or (), tf, probe or (), shard, check, resume, stale, backend, jobs, drop_envs
    )
    with options.interruptible("what finished is kept, and --resume carries on from here"):
        suite = Suite.find()
        with nullcontext() if check or not suite.writable else generated.recording(suite):
            filled = job.survey(suite, asked, render.Progress())
    if json:
        options.print_json(render.as_object(filled))
    else:
        print(without_commands(render.summary(filled)))
    raise typer.Exit(job.status(filled))
