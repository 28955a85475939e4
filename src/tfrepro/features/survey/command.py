"""`tfrepro survey`."""

import sys
from contextlib import nullcontext
from typing import Annotated

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import KEEP, Commands
from tfrepro.command_line.declaring import Flag, Positional
from tfrepro.command_line.options import WHAT
from tfrepro.console import without_commands
from tfrepro.features.survey import job
from tfrepro.features.survey import text as render
from tfrepro.project.suite import Suite
from tfrepro.record.text import generated

commands = Commands()


@commands.add(KEEP)
def survey(
    kinds: Annotated[
        list[str] | None,
        Positional("api, packages or models; by default, all.", "SURVEY"),
    ] = None,
    probe: Annotated[
        list[str] | None, Flag("Only this probe, such as numpy or names.", WHAT, metavar="NAME")
    ] = None,
    stale: Annotated[
        bool,
        Flag(
            "Only what the record lacks, or has for an older probe or lock.",
            WHAT,
            names=("--stale",),
        ),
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

    asked = job.SurveyRequest(
        kinds or (), tf, probe or (), shard, check, resume, stale, backend, jobs, drop_envs
    )
    with output.interruptible("what finished is kept, and --resume carries on from here"):
        suite = Suite.find()
        with nullcontext() if check or not suite.writable else generated.recording(suite):
            filled = job.survey(suite, asked, render.Progress())
    if json:
        output.print_json(render.as_object(filled))
    else:
        print(without_commands(render.summary(filled)))
    sys.exit(job.status(filled))
