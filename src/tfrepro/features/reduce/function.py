"""`tfrepro.reduce`."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tfrepro.command_line import options
from tfrepro.command_line.declaring import Flag, Positional, public
from tfrepro.command_line.options import LIMITS, OUTPUT, WHAT, AnyPath
from tfrepro.features.reduce import job, output, text
from tfrepro.features.reduce.result import ReduceResult
from tfrepro.planning.options import DEFAULT_MEMORY_MB, Options
from tfrepro.project.suite import Suite
from tfrepro.running.request import Request, with_set_up

# `tfrepro new` has these two options as well.
Library = Annotated[str, Flag("The draft's folder under repros/.", OUTPUT, metavar="NAME")]
Runs = Annotated[
    int | None,
    Field(ge=1),
    Flag("Runs in which to see it fail, if it does so only sometimes.", LIMITS, metavar="N"),
]


@public
def reduce(
    target: Annotated[AnyPath, Positional("A script or a notebook that fails.", "SCRIPT")],
    *,
    bad: Annotated[str | None, Flag("The release on which it fails.", WHAT, metavar="TF")] = None,
    good: Annotated[
        str | None,
        Flag(
            "A release on which it must keep passing, or 'none'; by default, one is looked for.",
            WHAT,
            metavar="TF",
        ),
    ] = None,
    match: options.Match = None,
    args: options.ScriptArguments = (),
    python: options.Python = None,
    with_packages: options.With = (),
    requirements: options.Requirements = (),
    env: options.Env = None,
    backend: options.Backend = "local",
    budget: Annotated[
        float | None,
        Field(ge=1),
        Flag("Stop with the best result by then.", LIMITS, metavar="SECONDS"),
    ] = None,
    isolation: options.Isolated = "auto",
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
) -> ReduceResult:
    """Cut a failing script down to a few lines that fail in the same way.

    Once the search has begun, Ctrl-C returns the best script so far, with `stop="interrupted"`.
    """
    how = Options(
        forced=tuple(with_packages),
        match=match,
        isolation=isolation,
        trials=trials,
        timeout=timeout,
        memory_mb=memory,
        arguments=tuple(args),
    )
    how = with_set_up(how, python, env, requirements)
    asked = Request([os.fspath(target)], bad, how, backend, jobs)
    suite = Suite.find()
    draft = None if new is None else output.draft_path(suite, library, new, may_replace=True)
    result = job.reduce(suite, asked, good=good, out=out, draft=draft, budget=budget)
    return result.model_copy(update={"summary": text.summary(result)})
