"""`tfrepro merge`, and the steps of the workflows under `tfrepro ci`."""

import datetime
import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tfrepro.cli.maintain import own_suite
from tfrepro.errors import Exit, InputError

commands = typer.Typer()
steps = typer.Typer(no_args_is_help=True, help="Steps of the nightly and pull-request workflows.")
commands.add_typer(steps, name="ci")

Gpu = Annotated[bool, Option("--gpu", help="The night has a GPU job for each release too.")]


@commands.command()
def merge(
    places: Annotated[
        list[Path],
        Argument(metavar="PART...", help="Other jobs' results: folders, or single files."),
    ],
) -> None:
    """Join the results of parallel jobs into this suite's record.

    A part that is missing or corrupt is named and left out; the rest are merged, and it exits 2.
    """
    from tfrepro.ci.merging import merge_parts
    from tfrepro.ci.parts import read_parts
    from tfrepro.render.terminal import Terminal

    suite, parts = own_suite(), read_parts(places)
    changed = merge_parts(suite, parts)
    for path in changed:
        print(f"updated {os.path.relpath(path)}")
    print(f"Files read: {len(parts.releases) + len(parts.edges)}. Files changed: {len(changed)}.")
    for problem in parts.problems:
        Terminal(sys.stderr).say(f"error: {problem}")
    raise typer.Exit(Exit.BAD_INPUT if parts.problems else Exit.OK)


@steps.command()
def plan(
    gpu: Gpu = False,
    since: Annotated[
        str | None, Option(metavar="REF", help="Only the CPU cells touched since this commit.")
    ] = None,
) -> None:
    """Print the jobs and the date, as lines for $GITHUB_OUTPUT."""
    from tfrepro.ci import git, jobs
    from tfrepro.workflows.run.outcome import today

    suite = own_suite()
    if since is None:
        planned = jobs.nightly_jobs(suite.matrix, gpu=gpu)
    elif gpu:
        raise InputError("a change is never tried on a GPU runner; drop --gpu or --since")
    else:
        root = suite.root
        commit = git.common_ancestor(root, since)
        with git.suite_at(root, commit) as base:
            planned = jobs.touched_jobs(suite, base, git.changed_paths(root, commit))
    print(f"jobs={json.dumps([job.as_json() for job in planned])}")
    print(f"date={today()}")


@steps.command()
def pack(
    job: Annotated[str, Argument(metavar="JOB", help="Its name, such as cpu-2.15.1.")],
    report: Annotated[Path, Argument(metavar="REPORT", help="What `tfrepro run --json` printed.")],
    out: Annotated[Path, Argument(metavar="OUT", help="The folder of parts.")],
) -> None:
    """Put what one job recorded into OUT/JOB, for `merge` and `ci report`."""
    from tfrepro.ci import handover, jobs
    from tfrepro.errors import suggest

    suite = own_suite()
    known = {each.name: each for each in jobs.nightly_jobs(suite.matrix, gpu=True)}
    if job not in known:
        raise InputError(f"no job '{job}'; {suggest(job, known)}")
    handover.pack(suite, known[job], report, out)


@steps.command()
def report(
    parts: Annotated[Path, Argument(metavar="PARTS", help="The folder of parts, once merged.")],
    gpu: Gpu = False,
    date: Annotated[
        datetime.datetime | None,
        Option(formats=["%Y-%m-%d"], metavar="DAY", help="When the night began. [default: today]"),
    ] = None,
    issue: Annotated[
        bool, Option("--issue", help="Open or update the repository's issue, if there is cause.")
    ] = False,
) -> None:
    """Print the night's summary as Markdown, and note which jobs are in trouble."""
    from tfrepro.ci import github, jobs, night
    from tfrepro.workflows.run.outcome import today

    suite = own_suite()
    tracker = github.Tracker(os.environ) if issue else None
    planned = jobs.nightly_jobs(suite.matrix, gpu=gpu)
    reviewed = night.review(suite, planned, parts, date.date() if date else today())
    print(reviewed.summary, flush=True)
    if tracker:
        print(tracker.tell(reviewed.alerts), file=sys.stderr)
