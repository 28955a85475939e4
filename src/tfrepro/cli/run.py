"""`tfrepro run` and `tfrepro bisect`."""

import shlex
import sys
from contextlib import closing
from typing import Annotated, Literal

import typer
from typer import Argument

from tfrepro.cli import options
from tfrepro.cli.options import LIMITS, OUTPUT, WHAT, option
from tfrepro.errors import Exit
from tfrepro.planning.options import DEFAULT_MEMORY_MB, Isolation, Options
from tfrepro.render.console import without_commands

commands = typer.Typer()


@commands.command(rich_help_panel=options.RUN, cls=options.WithArguments)
def run(
    context: typer.Context,
    targets: Annotated[
        list[str] | None,
        Argument(metavar="ID | PATH", help="Repros, scripts or folders; by default, all."),
    ] = None,
    match: options.Match = None,
    compare: options.Compare = None,
    variant: options.Variant = None,
    shard: options.Shard = None,
    resume: options.Resume = False,
    no_workarounds: Annotated[
        bool, option(WHAT, "Check the verdicts alone; implies --check.", "--no-workarounds")
    ] = False,
    tf: options.Releases = None,
    python: options.Python = None,
    forced: options.With = None,
    requirements: options.Requirements = None,
    env: options.Env = None,
    in_place: options.InPlace = False,
    backend: options.Backend = "local",
    device: options.Device = "cpu",
    drop_envs: options.DropEnvs = False,
    isolation: Annotated[Isolation, option(LIMITS, "'fresh' never forks.")] = "auto",
    trials: options.Trials = None,
    timeout: options.Timeout = None,
    memory: options.Memory = DEFAULT_MEMORY_MB,
    jobs: options.Jobs = None,
    check: options.Check = False,
    expect: Annotated[Literal["pass"] | None, option(OUTPUT, "Exit 1 unless all pass.")] = None,
    junitxml: options.JUnit = None,
    json: options.Json = False,
    quiet: options.Quiet = False,
    verbose: options.Verbose = False,
) -> None:
    """Run repros or your own scripts on TensorFlow releases.

    Give it scripts, tests, notebooks or Markdown. What follows `--` goes to the script.

    Exits 0 when nothing contradicts the record, 1 when a verdict changed, 2 on bad input, and 3
    when a cell could not be run, or none of your scripts passed or failed.
    """
    from tfrepro.project.suite import Suite
    from tfrepro.render import generated, junit, objects, summary
    from tfrepro.render.progress import Progress
    from tfrepro.workflows.request import Request, with_set_up
    from tfrepro.workflows.run import job as run_job

    expect_pass = expect == "pass"
    how = Options(
        device=device,
        variant=variant,
        forced=tuple(forced or ()),
        match=match,
        # A forked trial skips Python's exit, so its pass is not enough for a gate.
        isolation="fresh" if expect_pass else isolation,
        trials=trials,
        timeout=timeout,
        memory_mb=memory,
        arguments=tuple(context.args),
        in_place=in_place,
        compare=compare,
        workarounds=not no_workarounds,
    )
    how = with_set_up(how, python, env or (), requirements or ())
    asked = Request(targets or [], tf, how, backend, jobs, check, shard, resume, drop_envs)
    advice = "what finished is kept, and --resume carries on from here"
    with options.interruptible(advice), closing(Progress(options.ERRORS)) as progress:
        report = run_job.run(Suite.find(), asked, generated.recording, progress)
    if json:
        options.print_json(objects.of_run(report))
    else:
        summary.show(options.OUT, report, expect_pass=expect_pass)
    if junitxml:
        options.save(junitxml, junit.as_xml(report, expect_pass=expect_pass))
    raise typer.Exit(report.status(expect_pass=expect_pass))


@commands.command(rich_help_panel=options.RUN, cls=options.WithArguments)
def bisect(
    context: typer.Context,
    target: Annotated[str, Argument(metavar="ID | PATH", help="A repro, a script or a notebook.")],
    match: options.Match = None,
    compare: options.Compare = None,
    variant: options.Variant = None,
    every: Annotated[
        bool,
        option(WHAT, "Also try each patch and Keras 3 release between two that agree.", "--every"),
    ] = False,
    tf: options.Releases = None,
    python: options.PythonVersion = None,
    forced: options.With = None,
    requirements: options.Requirements = None,
    env: options.Env = None,
    in_place: options.InPlace = False,
    backend: options.Backend = "local",
    trials: options.Trials = None,
    timeout: options.Timeout = None,
    memory: options.Memory = DEFAULT_MEMORY_MB,
    jobs: options.Jobs = None,
    check: options.Check = False,
    json: options.Json = False,
    quiet: options.Quiet = False,
    verbose: options.Verbose = False,
) -> None:
    """Find the release, and the package, that broke or fixed a script or a test.

    Name a project's test as `tests/test_x.py::test_y`. What follows `--` goes to the script.

    Exits 3 when it passed or failed on no release.
    """
    from tfrepro.project.suite import Suite
    from tfrepro.render import generated, objects
    from tfrepro.render.bisect import as_markdown
    from tfrepro.workflows.bisect import job as bisect_job
    from tfrepro.workflows.request import Request, with_set_up

    how = Options(
        variant=variant,
        forced=tuple(forced or ()),
        match=match,
        trials=trials,
        timeout=timeout,
        memory_mb=memory,
        arguments=tuple(context.args),
        in_place=in_place,
        compare=compare,
    )
    how = with_set_up(how, python, env or (), requirements or ())
    asked = Request([target], tf, how, backend, jobs, check, every=every)
    with options.interruptible("the same command carries on from here"):
        reports = bisect_job.bisect(Suite.find(), asked, generated.recording)
    if json:
        options.print_json(objects.of_bisect(reports))
    else:
        print(without_commands(as_markdown(reports, shlex.join(["tfrepro", *sys.argv[1:]]))))
    if not any(report.is_judged for report in reports):
        raise typer.Exit(Exit.ERROR)
