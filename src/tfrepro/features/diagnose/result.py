"""The result of `diagnose`, which `--json` prints."""

from typing import Literal

from tfrepro.features.diagnose import explanations as facts
from tfrepro.features.diagnose.findings import Diagnosis
from tfrepro.formats import Model
from tfrepro.record.advice import Advice, advice_for
from tfrepro.record.status import Status, status_of
from tfrepro.record.text import ranges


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
