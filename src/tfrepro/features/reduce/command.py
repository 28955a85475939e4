"""`tfrepro reduce`, which cuts a failing script down."""

import sys
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import RUN, Commands
from tfrepro.command_line.declaring import Flag, Positional
from tfrepro.command_line.options import LIMITS, OUTPUT, WHAT
from tfrepro.errors import Exit, InputError
from tfrepro.features.reduce import job
from tfrepro.features.reduce import text as report
from tfrepro.features.reduce.new_command import Library, Runs, draft_path
from tfrepro.features.reduce.output import is_own
from tfrepro.planning.options import DEFAULT_MEMORY_MB, Isolation, Options
from tfrepro.project.suite import Suite
from tfrepro.running.request import Request, with_set_up

commands = Commands()


@commands.add(RUN)
def reduce(
    target: Annotated[str, Positional("A script or a notebook that fails.", "SCRIPT")],
    bad: Annotated[str | None, Flag("The release on which it fails.", WHAT, metavar="TF")] = None,
    good: Annotated[
        str | None,
        Flag(
            "One on which it must keep passing, or 'none'; by default, one is looked for.",
            WHAT,
            metavar="TF",
        ),
    ] = None,
    match: options.Match = None,
    python: options.Python = None,
    forced: options.With = (),
    requirements: options.Requirements = (),
    env: options.Env = None,
    in_place: Annotated[bool, Flag("", names=("--in-place",), is_hidden=True)] = False,
    backend: options.Backend = "local",
    budget: Annotated[
        float | None,
        Field(ge=1),
        Flag("Stop with the best result by then.", LIMITS, metavar="SECONDS"),
    ] = None,
    isolation: Annotated[Isolation, Flag("'fresh' never forks.", LIMITS)] = "auto",
    trials: Runs = None,
    timeout: options.Timeout = None,
    memory: options.Memory = DEFAULT_MEMORY_MB,
    jobs: options.Jobs = None,
    out: Annotated[
        Path | None,
        Flag("Where to keep the result; by default, in the cache.", OUTPUT, metavar="FILE"),
    ] = None,
    new: Annotated[
        str | None, Flag("Also draft a repro with this id.", OUTPUT, metavar="ID")
    ] = None,
    library: Library = "core",
    args: options.ScriptArguments = (),
    json: options.Json = False,
    quiet: options.Quiet = False,
    verbose: options.Verbose = False,
) -> None:
    """Cut a failing script down to a few lines that fail in the same way.

    What follows `--` goes to the script. Exits 0 with a confirmed result, 1 if fresh processes
    confirm none or no cut could be tried, and 2 if there is nothing to reduce.
    """

    how = Options(
        forced=tuple(forced),
        match=match,
        isolation=isolation,
        trials=trials,
        timeout=timeout,
        memory_mb=memory,
        arguments=tuple(args),
        in_place=in_place,
    )
    asked = Request([target], bad, with_set_up(how, python, env, requirements), backend, jobs)
    suite = Suite.find()
    draft = None if new is None else _draft_path(suite, library, new)
    with output.interruptible("nothing was cut yet"):
        result = job.reduce(suite, asked, job.Goal(good, out, draft, budget))
    if json:
        output.print_json(report.as_object(result))
    else:
        report.show(output.OUT, result)
    if result.stop == "interrupted":
        sys.exit(Exit.INTERRUPTED)
    sys.exit(Exit.OK if result.has_succeeded else Exit.CHANGED)


def _draft_path(suite: Suite, library: str, repro_id: str) -> Path:
    """Name the draft's file. An earlier run's draft may be replaced, until it is edited."""

    try:
        return draft_path(suite, library, repro_id)
    except InputError:
        root = suite.root if suite.writable else Path.cwd()
        earlier = root / "repros" / library / f"{repro_id.replace('-', '_')}.py"
        if is_own(earlier):
            return earlier
        raise
