"""The result of `bisect`, which `--json` prints."""

from collections.abc import Sequence

from tfrepro.errors import Exit
from tfrepro.features.bisect import text
from tfrepro.features.bisect.findings import RowReport
from tfrepro.formats import Model
from tfrepro.record.format import Edge
from tfrepro.verdicts.judge import Verdict


class BisectedChange(Edge):
    """A place where the verdict changes, with the error on its failing side."""

    variant: str | None
    error: str
    # With `--compare output`: what is printed after the change, against what was before.
    diff: str | None


class SweptRelease(Model):
    """What the script did on one of the releases that a search began with."""

    variant: str | None
    tf: str
    verdict: Verdict
    detail: str
    # Set where `--every` has put another Keras into the release's environment.
    keras: str | None


class BisectResult(Model):
    """The result of `bisect`."""

    changes: tuple[BisectedChange, ...]
    summary: str
    sweep: tuple[SweptRelease, ...]
    not_tried: tuple[str, ...]
    notices: tuple[str, ...]
    exit_status: Exit
    _reports: Sequence[RowReport]


def of_bisect(reports: Sequence[RowReport]) -> BisectResult:
    """Describe a search."""
    changes = (
        BisectedChange(
            **vars(found.edge),
            variant=row.name,
            error=found.failing.judgement.detail,
            diff=found.diff,
        )
        for row in reports
        for found in row.findings
    )
    sweep = (
        SweptRelease(
            variant=row.name,
            tf=probe.cell.tf,
            verdict=probe.judgement.verdict,
            detail=probe.judgement.detail,
            keras=probe.keras,
        )
        for row in reports
        for probe in (*row.sweep, *row.keras_sweep)
    )
    result = BisectResult(
        exit_status=Exit.OK if any(report.is_judged for report in reports) else Exit.ERROR,
        changes=tuple(changes),
        summary=" ".join((*text.conclusions(reports), text.limits(reports[0]))).strip(),
        sweep=tuple(sweep),
        not_tried=tuple(text.not_tried(reports[0])),
        notices=tuple(text.notices(reports)),
    )
    result._reports = reports
    return result
