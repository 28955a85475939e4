"""`tfrepro reduce`, which cuts a failing script down."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument

from tfrepro.cli import options
from tfrepro.cli.new import Library, Runs, draft_path
from tfrepro.cli.options import LIMITS, OUTPUT, WHAT, option
from tfrepro.errors import Exit, InputError
from tfrepro.planning.options import DEFAULT_MEMORY_MB, Isolation, Options

if TYPE_CHECKING:
    from tfrepro.project.suite import Suite

commands = typer.Typer()


@commands.command(rich_help_panel=options.RUN, cls=options.WithArguments)
def reduce(
    context: typer.Context,
    target: Annotated[str, Argument(metavar="SCRIPT", help="A script or a notebook that fails.")],
    bad: Annotated[str | None, option(WHAT, "The release on which it fails.", metavar="TF")] = None,
    good: Annotated[
        str | None,
        option(
            WHAT,
            "One on which it must keep passing, or 'none'; by default, one is looked for.",
            metavar="TF",
        ),
    ] = None,
    match: options.Match = None,
    python: options.Python = None,
    forced: options.With = None,
    requirements: options.Requirements = None,
    env: options.Env = None,
    in_place: Annotated[bool, typer.Option("--in-place", hidden=True)] = False,
    backend: options.Backend = "local",
    budget: Annotated[
        float | None, option(LIMITS, "Stop with the best result by then.", metavar="SECONDS", min=1)
    ] = None,
    isolation: Annotated[Isolation, option(LIMITS, "'fresh' never forks.")] = "auto",
    trials: Runs = None,
    timeout: options.Timeout = None,
    memory: options.Memory = DEFAULT_MEMORY_MB,
    jobs: options.Jobs = None,
    out: Annotated[
        Path | None,
        option(
            OUTPUT,
            "Where to keep the result; by default, in the cache.",
            metavar="FILE",
            dir_okay=False,
        ),
    ] = None,
    new: Annotated[
        str | None, option(OUTPUT, "Also draft a repro with this id.", metavar="ID")
    ] = None,
    library: Library = "core",
    json: options.Json = False,
    quiet: options.Quiet = False,
    verbose: options.Verbose = False,
) -> None:
    """Cut a failing script down to a few lines that fail in the same way.

    What follows `--` goes to the script. Exits 0 with a confirmed result, 1 if fresh processes
    confirm none or no cut could be tried, and 2 if there is nothing to reduce.
    """
    from tfrepro.project.suite import Suite
    from tfrepro.render import reduce as report
    from tfrepro.workflows.reduce import job
    from tfrepro.workflows.request import Request, with_set_up

    how = Options(
        forced=tuple(forced or ()),
        match=match,
        isolation=isolation,
        trials=trials,
        timeout=timeout,
        memory_mb=memory,
        arguments=tuple(context.args),
        in_place=in_place,
    )
    asked = Request(
        [target], bad, with_set_up(how, python, env or (), requirements or ()), backend, jobs
    )
    suite = Suite.find()
    draft = None if new is None else _draft_path(suite, library, new)
    with options.interruptible("nothing was cut yet"):
        result = job.reduce(suite, asked, job.Goal(good, out, draft, budget))
    if json:
        options.print_json(report.as_object(result))
    else:
        report.show(options.OUT, result)
    if result.stop == "interrupted":
        raise typer.Exit(Exit.INTERRUPTED)
    raise typer.Exit(Exit.OK if result.has_succeeded else Exit.CHANGED)


def _draft_path(suite: "Suite", library: str, repro_id: str) -> Path:
    """Name the draft's file. An earlier run's draft may be replaced, until it is edited."""
    from tfrepro.workflows.reduce import output

    try:
        return draft_path(suite, library, repro_id)
    except InputError:
        root = suite.root if suite.writable else Path.cwd()
        earlier = root / "repros" / library / f"{repro_id.replace('-', '_')}.py"
        if output.is_own(earlier):
            return earlier
        raise
