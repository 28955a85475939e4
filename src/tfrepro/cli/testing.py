"""`tfrepro test`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from tfrepro.cli import options
from tfrepro.cli.options import LIMITS, WHAT, WHERE, option
from tfrepro.planning.options import DEFAULT_MEMORY_MB, Options

commands = typer.Typer()


@commands.command(rich_help_panel=options.RUN, cls=options.PassingArguments)
def test(
    context: typer.Context,
    path: Annotated[
        str, Argument(metavar="PATH", help="The project, or some of its tests.", show_default=False)
    ] = ".",
    baseline: Annotated[
        str | None, option(WHAT, "The release you have: only new failures count.", metavar="TF")
    ] = None,
    shard: options.Shard = None,
    tf: options.Releases = None,
    python: options.PythonVersion = None,
    forced: options.With = None,
    requirements: Annotated[
        list[Path] | None,
        option(
            WHERE,
            "Read this, and not the requirements files found.",
            "--requirement",
            "-r",
            metavar="FILE",
        ),
    ] = None,
    env: options.Env = None,
    in_place: options.InPlace = False,
    backend: options.Backend = "local",
    device: options.Device = "cpu",
    drop_envs: options.DropEnvs = False,
    timeout: Annotated[
        float | None,
        option(LIMITS, "Seconds for one test; by default, 600.", metavar="S", min=0.1, max=1e6),
    ] = None,
    memory: options.Memory = DEFAULT_MEMORY_MB,
    jobs: options.Jobs = None,
    junitxml: options.JUnit = None,
    markdown: options.Markdown = None,
    json: options.Json = False,
    quiet: options.Quiet = False,
    verbose: options.Verbose = False,
) -> None:
    """Run a project's tests on TensorFlow releases, and show what changes.

    What follows `--` goes to pytest.

    Exits 0 when no test fails (with `--baseline`, none that is new), 1 when one does, 2 on bad
    input, and 3 when a release, or with `--baseline` a test, could not be checked.
    """
    from tfrepro.answers.failures import group_failures
    from tfrepro.project.suite import Suite
    from tfrepro.render.testing import junit, objects, terminal
    from tfrepro.render.testing.markdown import as_markdown
    from tfrepro.workflows.request import Request, with_set_up
    from tfrepro.workflows.testing import job

    how = Options(
        device=device,
        forced=tuple(forced or ()),
        timeout=timeout,
        memory_mb=memory,
        arguments=tuple(context.args),
        in_place=in_place,
    )
    how = with_set_up(how, python, env or (), requirements or ())
    suite, asked = (
        Suite.find(),
        Request([path], tf, how, backend, jobs, shard=shard, drop_envs=drop_envs),
    )
    with options.interruptible("the environments that were built are kept"):
        report = job.test(suite, asked, baseline)
    groups = group_failures(report, suite)
    if json:
        options.print_json(objects.as_object(report, groups))
    else:
        terminal.show(options.OUT, report, groups)
    if junitxml:
        options.save(junitxml, junit.as_xml(report))
    if markdown:
        options.save(markdown, as_markdown(report, groups))
    raise typer.Exit(report.status)
