"""`tfrepro merge`, and the steps of the workflows under `tfrepro ci`."""

import datetime
import json
import os
import sys
from pathlib import Path
from typing import Annotated

from tfrepro.ci import handover, jobs, night
from tfrepro.ci.merging import merge_parts
from tfrepro.ci.parts import read_parts
from tfrepro.command_line import output
from tfrepro.command_line.commands import KEEP, Commands
from tfrepro.command_line.declaring import Flag, Positional
from tfrepro.errors import Exit, InputError
from tfrepro.project.suite import Suite
from tfrepro.record.format import today
from tfrepro.record.surveys.registry import SURVEYS
from tfrepro.record.text import generated

commands = Commands()
steps = Commands(no_args_is_help=True, help="Steps of the nightly and pull-request workflows.")
commands.add_group(KEEP, "ci", steps)

Gpu = Annotated[bool, Flag("The night has a GPU job for each release too.", names=("--gpu",))]


@commands.add(KEEP)
def merge(
    places: Annotated[
        list[Path],
        Positional("Other jobs' results: folders, or single files.", "PART"),
    ],
) -> None:
    """Join the results of parallel jobs into this suite's results/ folder.

    A part that is missing or corrupt is named and left out; the rest are merged, and it exits 2.
    """

    suite, parts = Suite.own(), read_parts(places)
    with generated.recording(suite):
        changed = merge_parts(suite, parts)
    for path in changed:
        print(f"updated {os.path.relpath(path)}")
    print(f"Files read: {parts.count}. Files changed: {len(changed)}.")
    for problem in parts.problems:
        output.log.error("error: %s", problem)
    sys.exit(Exit.BAD_INPUT if parts.problems else Exit.OK)


@steps.add()
def plan(
    gpu: Gpu = False,
    since: Annotated[
        str | None, Flag("Only the CPU runs that changes since this commit affect.", metavar="REF")
    ] = None,
) -> None:
    """Print the jobs, the date and the surveys, as lines for $GITHUB_OUTPUT."""

    if since is None:
        planned = jobs.nightly_jobs(Suite.own().matrix, gpu=gpu)
    elif gpu:
        raise InputError("a change is never tried on a GPU runner; drop --gpu or --since")
    else:
        planned = jobs.jobs_since(Suite.own(), since)
    print(f"jobs={json.dumps([job.as_json() for job in planned])}")
    print(f"date={today()}")
    # The job of each release runs the first, and one job runs the second on all releases.
    print("surveys=" + " ".join(each.name for each in SURVEYS if not each.needs_every_release))
    print("joint-surveys=" + " ".join(each.name for each in SURVEYS if each.needs_every_release))


@steps.add()
def upcoming() -> None:
    """Survey the behaviour of tf-nightly, keras-nightly, and candidates and releases not listed.

    It prints what `tfrepro survey --json` prints, and exits as that does.
    """

    from tfrepro.ci.upcoming import survey_upcoming  # Slow to import.

    result = survey_upcoming(Suite.own())
    output.print_json(result)
    sys.exit(result.exit_status)


@steps.add()
def pack(
    job: Annotated[str, Positional("Its name, such as cpu-2.15.1, or cpu-models.", "JOB")],
    report: Annotated[Path, Positional("What its command printed with --json.", "REPORT")],
    out: Annotated[Path, Positional("The folder of parts.", "OUT")],
    survey: Annotated[
        Path | None, Flag("What `tfrepro survey --json` printed.", metavar="FILE")
    ] = None,
) -> None:
    """Put what one job recorded into OUT/JOB, for `merge` and `ci report`."""

    suite = Suite.own()
    handover.pack(suite, jobs.named(suite.matrix, job), report, out, survey)


@steps.add()
def report(
    parts: Annotated[Path, Positional("The folder of parts, once merged.", "PARTS")],
    gpu: Gpu = False,
    models: Annotated[
        bool, Flag("The night has a job for the models survey too.", names=("--models",))
    ] = False,
    date: Annotated[
        datetime.datetime | None,
        Flag("When the night began, if not today.", metavar="DAY"),
    ] = None,
    issue: Annotated[
        bool, Flag("Open or update the repository's issue, if there is cause.", names=("--issue",))
    ] = False,
) -> None:
    """Print the night's summary as Markdown, and note which jobs are in trouble."""

    from tfrepro.ci import github  # Slow to import, and `--help` loads every command.

    suite = Suite.own()
    tracker = github.Tracker(os.environ) if issue else None
    planned: list[jobs.Job | jobs.ModelsJob] = [*jobs.nightly_jobs(suite.matrix, gpu=gpu)]
    if models:
        planned.append(jobs.ModelsJob())
    reviewed = night.review(suite, planned, parts, date.date() if date else today())
    print(reviewed.summary, flush=True)
    if tracker:
        print(tracker.tell(reviewed.alerts), file=sys.stderr)
