"""Matches, joined with what the record says of each failure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tfrepro.answers.advice import advice_for
from tfrepro.answers.diagnose.matching import Match, find_matches, sharing
from tfrepro.answers.diagnose.rules import rules_for
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.render.generated import table_platform
from tfrepro.render.overview import measured, ranges_seen
from tfrepro.results.sources import recorded_table
from tfrepro.results.table import Entry


@dataclass(frozen=True)
class Finding:
    match: Match
    cpu: Entry
    gpu: Entry
    shares_with: list[str]


def diagnose(log: Iterable[str], suite: Suite, notify: Callable[[str], None]) -> list[Finding]:
    """Search the suite's failures and the bundled ones; of two with one id, the suite's."""
    is_bundled = suite.root == bundled_root()
    suites = [suite] if is_bundled else [Suite(bundled_root()), suite]
    known = {repro.id: repro for each in suites for repro in each.repros}
    matches = find_matches(log, rules_for(known.values(), notify))

    matched = {known[match.repro] for match in matches}
    entries = {
        (entry.repro.id, device): entry
        for each in suites
        if (repros := [repro for repro in each.repros if repro in matched])
        for device in ("cpu", "gpu")
        for entry in recorded_table(
            each, repros, platform=table_platform(each), device=device
        ).entries
    }
    return [
        Finding(m, entries[m.repro, "cpu"], entries[m.repro, "gpu"], sharing(m, matches))
        for m in matches
    ]


def as_json(finding: Finding) -> dict[str, object]:
    entry, match = finding.cpu, finding.match
    return {
        "repro": match.repro,
        "title": entry.repro.title,
        "confidence": match.confidence,
        "confirmed": match.is_confirmed,
        "line": match.line,
        "quote": match.quote,
        "shares_with": finding.shares_with,
        "tell": entry.repro.settings.diagnose.tell,
        "range": ranges_seen(entry, finding.gpu),
        "appeared": entry.appeared(entry.rows[0]),
        "fixed": entry.fixed(entry.rows[0]),
        "cause": entry.repro.cause,
        "workarounds": [vars(advice) for advice in advice_for(measured(entry, finding.gpu))],
        "source": entry.repro.settings.source,
    }
