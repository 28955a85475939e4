"""`tfrepro.bisect`."""

import os
from typing import Annotated

from tfrepro.command_line import options
from tfrepro.command_line.declaring import Flag, Positional, public
from tfrepro.command_line.options import WHAT, AnyPath
from tfrepro.features.bisect import job
from tfrepro.features.bisect.describing import describe
from tfrepro.features.bisect.known import known_failures
from tfrepro.features.bisect.result import BisectResult
from tfrepro.planning.options import DEFAULT_MEMORY_MB, Options
from tfrepro.project.suite import Suite
from tfrepro.running.request import Request, with_set_up


@public
def bisect(
    target: Annotated[AnyPath, Positional("A repro, a script or a notebook.", "ID | PATH")],
    *,
    match: options.Match = None,
    compare: options.Compare = None,
    measure: options.Measure = None,
    threshold: options.Threshold = None,
    variant: options.Variant = None,
    package: Annotated[
        str | None,
        Flag("Search this package's versions, on the one release of --tf.", WHAT, metavar="NAME"),
    ] = None,
    every: Annotated[
        bool, Flag("Also try each version between two that agree, and each of Keras 3.", WHAT)
    ] = False,
    nightlies: Annotated[
        bool, Flag("Go on to two adjacent nightly builds of Keras or TensorFlow.", WHAT)
    ] = False,
    args: options.ScriptArguments = (),
    tf: options.Releases = None,
    python: options.PythonVersion = None,
    with_packages: options.With = (),
    requirements: options.Requirements = (),
    env: options.Env = None,
    in_place: options.InPlace = False,
    backend: options.Backend = "local",
    trials: options.Trials = None,
    timeout: options.Timeout = None,
    memory: options.Memory = DEFAULT_MEMORY_MB,
    jobs: options.Jobs = None,
    check: options.Check = False,
) -> BisectResult:
    """Find the release, and the package, that broke or fixed a script or a test."""
    how = Options(
        variant=variant,
        forced=tuple(with_packages),
        match=match,
        trials=trials,
        timeout=timeout,
        memory_mb=memory,
        arguments=tuple(args),
        in_place=in_place,
        compare=compare,
        measure=measure,
        threshold=threshold,
    )
    how = with_set_up(how, python, env, requirements)
    asked = Request(
        [os.fspath(target)], tf, how, backend, jobs, check, every=every, nightlies=nightlies
    )
    result = describe(job.bisect(Suite.find(), asked, package))
    return result.model_copy(update={"known": known_failures(result)})
