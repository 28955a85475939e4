"""`tfrepro bisect`."""

import shlex
import sys
from typing import Annotated

import typer
from typer import Argument, Option

from tfrepro.cli import options
from tfrepro.environments.locks.store import Locks
from tfrepro.environments.releases import find_releases
from tfrepro.errors import Exit, InputError
from tfrepro.results.store import Store

commands = typer.Typer()


@commands.command()
def bisect(
    target: Annotated[str, Argument(metavar="ID | PATH", help="A repro, a script or a notebook.")],
    tf: options.Releases = None,
    variant: options.VariantName = None,
    forced: options.With = None,
    match: options.Match = None,
    backend: options.BackendName = "local",
    trials: options.Trials = None,
    timeout: options.Timeout = None,
    memory: options.Memory = 4096,
    jobs: options.Jobs = None,
    check: Annotated[bool, Option("--check", help="Do not record the edges.")] = False,
    json: options.Json = False,
) -> None:
    """Find the exact release, and the package, that broke or fixed a script."""
    from tfrepro.execution.backends.registry import open_backend
    from tfrepro.execution.scheduler import default_jobs
    from tfrepro.execution.session import Lab
    from tfrepro.planning.cells import Options, select_rows
    from tfrepro.project.suite import Suite
    from tfrepro.render import bisect as report
    from tfrepro.render import generated
    from tfrepro.render.progress import Progress
    from tfrepro.workflows.bisect.investigation import Investigation
    from tfrepro.workflows.bisect.probes import Prober
    from tfrepro.workflows.bisect.recording import record_edges

    how = Options(
        forced=options.forced(forced),
        match=options.pattern(match),
        isolation="fresh",
        trials=trials,
        timeout=timeout,
        memory_mb=memory,
    )
    suite, progress = Suite.find(), Progress()
    repro, *others = suite.catalogue.select([target])
    if others:
        raise InputError(f"{target} holds several scripts; bisect one at a time")
    rows = [row for _, row in select_rows([repro], variant)]
    chosen = open_backend(backend, memory_mb=memory)
    releases = [release.tf for release in find_releases(suite, tf, chosen.platform)]
    for notice in repro.notices:
        progress.note(notice)

    store = Store(suite, chosen.platform)
    prober = Prober(
        Lab(Locks(suite, chosen.platform), chosen, notify=progress.note), store, progress.note
    )
    search = Investigation(
        repro, releases, suite.matrix, how, prober, chosen.platform, jobs or default_jobs()
    )
    try:
        reports = [search.row(rows[0])]
        # A default row that never fails may still have an edge: between it and a variant.
        if not any(probe.judgement.verdict.shows_bug for probe in reports[0].sweep):
            reports += [search.row(row) for row in rows[1:]]
    except KeyboardInterrupt:
        progress.note("interrupted; the same command carries on from here")
        raise typer.Exit(Exit.INTERRUPTED) from None
    finally:
        prober.drop_hybrids()

    attempted = [probe for row in reports for probe in row.sweep if not probe.cell.skip]
    if attempted and all(probe.is_unresolvable for probe in attempted):
        cause = attempted[-1].judgement.detail
        raise InputError(f"the requirements cannot be resolved on any release: {cause}")
    if suite.writable and reports[0].sweep[0].cell.is_recordable and not check:
        for row in reports:
            record_edges(store, repro, row)
        generated.refresh(suite)
    if json:
        options.print_json(report.as_json(reports))
    else:
        print(report.as_markdown(repro, reports, shlex.join(["tfrepro", *sys.argv[1:]])))
