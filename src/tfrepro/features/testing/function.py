"""`tfrepro.test`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tfrepro.command_line import options
from tfrepro.command_line.declaring import AfterDashes, Flag, Positional, public
from tfrepro.command_line.options import LIMITS, WHAT, WHERE, AnyPath
from tfrepro.features.testing import job
from tfrepro.features.testing.describing import describe
from tfrepro.features.testing.failures import group_failures
from tfrepro.features.testing.result import TestsResult
from tfrepro.planning.options import DEFAULT_MEMORY_MB, Options
from tfrepro.project.suite import Suite
from tfrepro.running.request import Request, with_set_up

_REQUIREMENTS = "Read this requirements file or environment.yml, and not the files found."


@public
def test(
    path: Annotated[AnyPath, Positional("The project, or some of its tests.", "PATH")] = ".",
    *,
    baseline: Annotated[
        str | None, Flag("The release you have: only new failures count.", WHAT, metavar="TF")
    ] = None,
    shard: options.Shard = None,
    args: Annotated[Sequence[str], AfterDashes()] = (),
    tf: options.Releases = None,
    python: options.PythonVersion = None,
    today: options.Today = False,
    with_packages: options.With = (),
    requirements: Annotated[
        Sequence[AnyPath], Flag(_REQUIREMENTS, WHERE, ("--requirement", "-r"), "FILE")
    ] = (),
    env: options.Env = None,
    in_place: options.InPlace = False,
    backend: options.Backend = "local",
    device: options.Device = "cpu",
    drop_envs: options.DropEnvs = False,
    timeout: Annotated[
        float | None,
        Field(ge=0.1, le=1e6),
        Flag("Seconds for one test; by default, 600.", LIMITS, metavar="S"),
    ] = None,
    memory: options.Memory = DEFAULT_MEMORY_MB,
    jobs: options.Jobs = None,
) -> TestsResult:
    """Run a project's tests on TensorFlow releases, and show what changes."""
    how = Options(
        device=device,
        forced=tuple(with_packages),
        timeout=timeout,
        memory_mb=memory,
        arguments=tuple(args),
        in_place=in_place,
        # They are read with the project, since their paths start from its root.
        requirements_files=tuple(map(Path, requirements)),
    )
    how = with_set_up(how, python, env, (), today=today)
    asked = Request([os.fspath(path)], tf, how, backend, jobs, shard=shard, drop_envs=drop_envs)
    suite = Suite.find()
    report = job.test(suite, asked, baseline)
    return describe(report, group_failures(report))


# Otherwise pytest would run it as a test of any module that imports it.
test.__test__ = False  # type: ignore[attr-defined]
