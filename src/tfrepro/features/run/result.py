"""The result of `run`, which `--json` prints."""

from tfrepro.errors import Exit
from tfrepro.features.run.job import RunReport
from tfrepro.formats import Device, Model
from tfrepro.record.format import Change
from tfrepro.running.trials import notices_before
from tfrepro.verdicts.judge import Verdict


class CellResult(Model):
    """What one script did on one release."""

    repro: str
    variant: str | None
    tf: str
    device: Device
    verdict: Verdict
    detail: str
    workarounds: dict[str, Verdict]
    excerpt: str
    failed: int
    trials: int
    forked: bool
    changes: tuple[Change, ...]
    seconds: float
    peak_mb: int
    log: str | None
    notices: tuple[str, ...]


class SameOutput(Model):
    """The releases on which a script printed the same, and the diff from the group before."""

    repro: str
    variant: str | None
    tf: tuple[str, ...]
    output: str
    diff: str | None


class RunResult(Model):
    """The result of `run`."""

    results: tuple[CellResult, ...]
    outputs: tuple[SameOutput, ...]
    exit_status: Exit
    _report: RunReport
    _expect_pass: bool


def of_run(report: RunReport, *, expect_pass: bool) -> RunResult:
    """Describe a run."""
    results = (
        CellResult(
            **outcome.record.model_dump(include=CellResult.model_fields.keys() - {"workarounds"}),
            device=outcome.cell.options.device,
            workarounds={name: w.verdict for name, w in outcome.record.workarounds.items()},
            forked=outcome.forked,
            changes=outcome.changes,
            seconds=outcome.seconds,
            peak_mb=outcome.peak_mb,
            log=outcome.log,
            notices=(*notices_before(outcome.cell.repro, outcome.cell.options), *outcome.notices),
        )
        for outcome in report.outcomes
    )
    outputs = (
        SameOutput(
            repro=group.cells[0].row[0],
            variant=group.cells[0].row[1],
            tf=tuple(cell.tf for cell in group.cells),
            output=group.printed.text,
            diff=group.diff,
        )
        for group in report.outputs
    )
    result = RunResult(
        results=tuple(results),
        outputs=tuple(outputs),
        exit_status=report.status(expect_pass=expect_pass),
    )
    result._report, result._expect_pass = report, expect_pass
    return result
