"""Matches, joined with what the record says of each failure."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

from tfrepro.answers.diagnose.matching import Match, find_matches, sharing
from tfrepro.answers.diagnose.rules import rules_for
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.results.sources import recorded_table
from tfrepro.results.table import Entry

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Diagnosed:
    """A match, with the failure's record on each device."""

    match: Match
    cpu: Entry
    gpu: Entry
    shares_with: list[str]


def diagnose(text: Iterable[str], suite: Suite) -> list[Diagnosed]:
    """Search the suite's failures and the bundled ones; of two with one id, the suite's."""
    suites = [suite] if suite.root == bundled_root() else [Suite(bundled_root()), suite]
    for error in suite.catalogue.broken.values():
        log.warning("left out: %s", error)
    known = {name: repro for each in suites for name, repro in each.catalogue.repros.items()}
    matches = find_matches(text, rules_for(known.values(), log.warning))

    matched = {known[match.repro] for match in matches}
    entries = {
        (entry.repro.id, device): entry
        for each in suites
        if (repros := [repro for repro in each.catalogue.repros.values() if repro in matched])
        for device in ("cpu", "gpu")
        for entry in recorded_table(each, repros, device=device).entries
    }
    return [
        Diagnosed(m, entries[m.repro, "cpu"], entries[m.repro, "gpu"], sharing(m, matches))
        for m in matches
    ]
