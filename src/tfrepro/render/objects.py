"""The results that the Python functions return. `--json` prints these same objects."""

from collections.abc import Sequence
from typing import Literal

from tfrepro.answers import upgrade
from tfrepro.answers.advice import Advice, advice_for
from tfrepro.answers.diagnose.findings import Diagnosis
from tfrepro.answers.harm import of_upgrade
from tfrepro.formats import Device, Model
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.models.formats import Format
from tfrepro.render import bisect, facts, harm, packages, ranges
from tfrepro.results.model import Change, Edge
from tfrepro.results.status import Status, status_of
from tfrepro.verdicts.judge import Verdict
from tfrepro.verdicts.loads import LoadVerdict
from tfrepro.workflows.bisect.findings import RowReport
from tfrepro.workflows.run.job import RunReport
from tfrepro.workflows.trials import notices_before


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


class KnownMatch(Model):
    """A known failure whose message is in the log."""

    repro: str
    title: str
    confidence: Literal["likely", "possible"]
    confirmed: bool
    line: int
    quote: str
    shares_with: tuple[str, ...]
    tell: str | None
    status: Status
    range: tuple[str, ...]
    appeared: str
    fixed: str
    cause: str
    workarounds: tuple[Advice, ...]
    source: str | None


class KnownFact(Model):
    """What a survey says of an error in the log: versions explain it."""

    kind: Literal["api", "package", "model"]
    subject: str
    summary: str
    line: int
    quote: str


class DiagnoseResult(Model):
    """The result of `diagnose`, best match first."""

    matches: tuple[KnownMatch, ...]
    facts: tuple[KnownFact, ...]
    hints: tuple[str, ...]
    unmatched: tuple[str, ...]


class ComparedRow(Model):
    """One failure's state on the old release and on the new."""

    repro: str
    variant: str | None
    title: str
    old: str
    new: str
    detail: str


class ComparedPackage(Model):
    """What an upgrade asks of one package, with the versions that work on each side."""

    package: str
    effect: upgrade.PackageEffect
    old: tuple[str, ...]
    new: tuple[str, ...]
    detail: str


class ComparedNames(Model):
    """The public names that an upgrade removes and adds."""

    removed: tuple[str, ...]
    added: tuple[str, ...]


class ComparedObstacle(Model):
    """Models that an upgrade affects alike, and the loaders that give their outputs back."""

    verdict: LoadVerdict
    detail: str
    models: tuple[str, ...]
    ways_out: tuple[str, ...]
    fails_at_home: bool


class ComparedFormat(Model):
    """What the new release makes of one kind of file from the old."""

    format: Format
    file: str
    loader: str
    same: tuple[str, ...]
    obstacles: tuple[ComparedObstacle, ...]
    # Each way out that gave wrong outputs with no error, with the models that it did so for.
    misleading: dict[str, tuple[str, ...]]


class CompareResult(Model):
    """The result of `compare`: the failures, by what the upgrade does to them."""

    breaks: tuple[ComparedRow, ...]
    heals: tuple[ComparedRow, ...]
    stays: tuple[ComparedRow, ...]
    differs: tuple[ComparedRow, ...]
    unavailable: tuple[ComparedRow, ...]
    unmeasured: tuple[ComparedRow, ...]
    packages: tuple[ComparedPackage, ...]
    # None unless both releases were surveyed.
    api: ComparedNames | None
    models: tuple[ComparedFormat, ...]
    # What gets worse in any of the above, the worst first.
    hurts: tuple[harm.Hurt, ...]


def of_run(report: RunReport) -> RunResult:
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
    return RunResult(results=tuple(results), outputs=tuple(outputs))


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
    return BisectResult(
        changes=tuple(changes),
        summary=" ".join((*bisect.conclusions(reports), bisect.limits(reports[0]))).strip(),
        sweep=tuple(sweep),
        not_tried=tuple(bisect.not_tried(reports[0])),
        notices=tuple(bisect.notices(reports)),
    )


def of_diagnose(found: Diagnosis) -> DiagnoseResult:
    """Describe the matches in a log."""
    matches = (
        KnownMatch(
            repro=each.match.repro,
            title=each.cpu.repro.title,
            confidence=each.match.confidence,
            confirmed=each.match.is_confirmed,
            line=each.match.line,
            quote=each.match.quote,
            shares_with=tuple(each.shares_with),
            tell=each.cpu.repro.settings.diagnose.tell,
            status=status_of(each.cpu, each.gpu),
            range=tuple(ranges.ranges_seen(each.cpu, each.gpu)),
            appeared=ranges.appeared(each.cpu, each.cpu.rows[0]),
            fixed=ranges.fixed(each.cpu, each.cpu.rows[0]),
            cause=each.cpu.repro.cause,
            workarounds=tuple(advice_for(each.cpu, each.gpu)),
            source=each.cpu.repro.settings.source,
        )
        for each in found.matches
    )
    known = (
        KnownFact(
            kind=told.kind,
            subject=told.subject,
            summary=told.summary,
            line=fact.error.line,
            quote=facts.quote(fact.error),
        )
        for fact, told in zip(found.facts, map(facts.tell, found.facts), strict=True)
    )
    return DiagnoseResult(
        matches=tuple(matches),
        facts=tuple(known),
        hints=tuple(facts.hint(each, found.installed.tensorflow) for each in found.hints),
        unmatched=tuple(map(facts.quote, found.unmatched)),
    )


def of_compare(found: upgrade.Upgrade) -> CompareResult:
    """Describe an upgrade."""
    rows = {
        effect: tuple(
            ComparedRow(
                repro=row.repro.id,
                variant=row.key[1],
                title=row.repro.title,
                old=upgrade.state(row, found.old),
                new=upgrade.state(row, found.new),
                detail=row.cells[found.new].detail if found.new in row.verdicts else "",
            )
            for _, row in moves
        )
        for effect, moves in found.moves.items()
    }
    moved = tuple(
        ComparedPackage(
            package=move.package,
            effect=move.effect,
            old=tuple(p.version for p in move.old.pairings if p.is_usable),
            new=tuple(p.version for p in move.new.pairings if p.is_usable),
            detail=packages.working(move.new),
        )
        for move in found.packages
    )
    api = found.names and vars(found.names)
    models = tuple(
        ComparedFormat(
            format=each.format,
            file=each.route.file,
            loader=each.route.loader,
            same=each.same,
            obstacles=tuple(ComparedObstacle(**vars(obstacle)) for obstacle in each.obstacles),
            misleading=each.misleading,
        )
        for each in found.models
    )
    hurts = tuple(map(harm.tell, of_upgrade(found)))
    others = {"packages": moved, "api": api, "models": models, "hurts": hurts}
    return CompareResult.model_validate(rows | others)


def of_repro(repro: Repro, status: Status) -> dict[str, object]:
    """Describe a repro, for `list`."""
    return {
        "repro": repro.id,
        "title": repro.title,
        "source": repro.settings.source,
        "library": repro.library,
        "kind": repro.kind,
        "upstream": repro.settings.upstream,
        "status": status,
        "variants": [variant.name for variant in repro.settings.variants],
    }
