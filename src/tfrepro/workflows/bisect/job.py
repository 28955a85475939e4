"""`tfrepro bisect` as a whole: search a script's rows, and record their edges."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from tfrepro.errors import InputError
from tfrepro.execution import trial_cache
from tfrepro.planning.cells import select_rows
from tfrepro.project.suite import Suite
from tfrepro.results.store import Store
from tfrepro.results.surveys.pairs import PackageRecord
from tfrepro.workflows.bisect.findings import RowReport
from tfrepro.workflows.bisect.investigation import Investigation
from tfrepro.workflows.bisect.probes import Prober
from tfrepro.workflows.bisect.recording import record_edges
from tfrepro.workflows.request import Request
from tfrepro.workflows.trials import workspace_of


def bisect(
    suite: Suite, asked: Request, recording: Callable[[Suite], AbstractContextManager[None]]
) -> list[RowReport]:
    """Search the one script asked for. `recording` is entered around any change to the record."""
    if asked.options.own_python:
        raise InputError("--python: bisect builds its own environments; give a version, like 3.10")
    repro, *others = asked.repros(suite)
    if others:
        raise InputError(f"{asked.targets[0]} holds several scripts; bisect one at a time")
    first, *variants = (row for _, row in select_rows([repro], asked.options.variant))
    outside = trial_cache.watching(workspace_of(repro, asked.options).outside)
    with asked.session(suite) as session, outside as key:
        releases = [release.tf for release in asked.releases(suite, [repro], session.platform)]
        prober = Prober(session, store := Store(suite, session.platform), key)
        fits = PackageRecord(suite).fits
        search = Investigation(
            repro, releases, suite.matrix, asked.options, fits, prober, every=asked.every
        )
        reports = [search.row(first)]
        # A default row that never fails may still have an edge: between it and a variant.
        if not (reports[0].failing or reports[0].findings):
            reports += map(search.row, variants)

    attempted = [probe for row in reports for probe in row.sweep if not probe.cell.skip]
    if attempted and all(probe.is_unresolvable for probe in attempted):
        cause = attempted[-1].judgement.detail
        raise InputError(f"the requirements cannot be resolved on any release: {cause}")
    is_recordable = reports[0].sweep[0].cell.is_recordable and not prober.limits_decided
    if suite.writable and is_recordable and not asked.check:
        with recording(suite):
            for row in reports:
                record_edges(store, repro, row)
    return reports
