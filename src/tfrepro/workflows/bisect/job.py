"""`tfrepro bisect` as a whole: search a script's rows, and record their edges."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager

from tfrepro.environments.releases import find_releases
from tfrepro.errors import InputError
from tfrepro.planning.cells import select_rows
from tfrepro.project.suite import Suite
from tfrepro.results.store import Store
from tfrepro.workflows.bisect.investigation import Investigation, RowReport
from tfrepro.workflows.bisect.probes import Prober
from tfrepro.workflows.bisect.recording import record_edges
from tfrepro.workflows.request import Request

log = logging.getLogger(__name__)


def bisect(
    suite: Suite, asked: Request, recording: Callable[[Suite], AbstractContextManager[None]]
) -> list[RowReport]:
    """Search the one script asked for. `recording` is entered around any change to the record."""
    repro, *others = suite.catalogue.select(asked.targets)
    if others:
        raise InputError(f"{asked.targets[0]} holds several scripts; bisect one at a time")
    first, *variants = (row for _, row in select_rows([repro], asked.options.variant))
    for notice in repro.notices:
        log.warning(notice)
    with asked.session(suite) as session:
        releases = [release.tf for release in find_releases(suite, asked.tf, session.platform)]
        prober = Prober(session, store := Store(suite, session.platform))
        search = Investigation(repro, releases, suite.matrix, asked.options, prober)
        reports = [search.row(first)]
        # A default row that never fails may still have an edge: between it and a variant.
        if not reports[0].failing:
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
