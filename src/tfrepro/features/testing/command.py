"""`tfrepro test`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tfrepro.command_line import options, output, reports
from tfrepro.command_line.commands import RUN, Commands
from tfrepro.command_line.declaring import AfterDashes, Flag, Positional
from tfrepro.command_line.options import LIMITS, WHAT, WHERE
from tfrepro.features.testing import job, junit, result, text
from tfrepro.features.testing.failures import group_failures
from tfrepro.features.testing.markdown import as_markdown
from tfrepro.planning.options import DEFAULT_MEMORY_MB, Options
from tfrepro.project.suite import Suite
from tfrepro.running.request import Request, with_set_up

commands = Commands()


@commands.add(RUN)
def test(
    path: Annotated[str, Positional("The project, or some of its tests.", "PATH")] = ".",
    baseline: Annotated[
        str | None, Flag("The release you have: only new failures count.", WHAT, metavar="TF")
    ] = None,
    shard: options.Shard = None,
    tf: options.Releases = None,
    python: options.PythonVersion = None,
    forced: options.With = (),
    requirements: Annotated[
        Sequence[Path],
        Flag(
            "Read this, and not the requirements files found.",
            WHERE,
            names=(
                "--requirement",
                "-r",
            ),
            metavar="FILE",
        ),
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
    junitxml: options.JUnit = None,
    markdown: options.Markdown = None,
    args: Annotated[Sequence[str], AfterDashes()] = (),
    json: options.Json = False,
    quiet: options.Quiet = False,
    verbose: options.Verbose = False,
) -> None:
    """Run a project's tests on TensorFlow releases, and show what changes.

    What follows `--` goes to pytest.

    Exits 0 when no test fails (with `--baseline`, none that is new), 1 when one does, 2 on bad
    input, and 3 when a release, or with `--baseline` a test, could not be checked.
    """

    how = Options(
        device=device,
        forced=tuple(forced),
        timeout=timeout,
        memory_mb=memory,
        arguments=tuple(args),
        in_place=in_place,
    )
    how = with_set_up(how, python, env, requirements)
    suite, asked = (
        Suite.find(),
        Request([path], tf, how, backend, jobs, shard=shard, drop_envs=drop_envs),
    )
    with output.interruptible("the environments that were built are kept"):
        report = job.test(suite, asked, baseline)
    groups = group_failures(report, suite)
    if json:
        output.print_json(result.as_object(report, groups))
    else:
        text.show(output.OUT, report, groups)
    if junitxml:
        reports.save(junitxml, junit.as_xml(report))
    if markdown:
        reports.save(markdown, as_markdown(report, groups))
    sys.exit(report.status)
