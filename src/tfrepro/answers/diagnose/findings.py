"""All that the record says of a log: known failures, and what the surveys saw."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tfrepro.answers.diagnose.errors import LoggedError
from tfrepro.answers.diagnose.installs import InstallFact, install_fact, is_not_found
from tfrepro.answers.diagnose.matching import Match, find_matches, sharing
from tfrepro.answers.diagnose.pairings import PairingErrors, PairingFact
from tfrepro.answers.diagnose.rules import rules_for
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.results.sources import recorded_table
from tfrepro.results.surveys.pairs import PackageRecord
from tfrepro.results.surveys.wheels import read_wheels
from tfrepro.results.table import Entry

log = logging.getLogger(__name__)

# Different errors; a log's later ones are searched for known failures only.
MAX_ERRORS = 200

Fact = PairingFact | InstallFact


@dataclass(frozen=True)
class Diagnosed:
    """A match, with the failure's record on each device."""

    match: Match
    cpu: Entry
    gpu: Entry
    shares_with: list[str]


@dataclass(frozen=True)
class Diagnosis:
    """What was found in a log, and the errors that nothing explains."""

    matches: Sequence[Diagnosed]
    facts: Sequence[Fact]
    unmatched: Sequence[LoggedError]


def diagnose(text: Iterable[str], suite: Suite) -> Diagnosis:
    """Search the suite's failures and the bundled ones; of two with one id, the suite's."""
    suites = [suite] if suite.root == bundled_root() else [Suite(bundled_root()), suite]
    for error in suite.catalogue.broken.values():
        log.warning("left out: %s", error)
    known = {name: repro for each in suites for name, repro in each.catalogue.repros.items()}
    errors: dict[str, LoggedError] = {}

    def note(error: LoggedError) -> None:
        if len(errors) < MAX_ERRORS:
            errors.setdefault(re.sub(r"\d+", "", error.text), error)

    matches = find_matches(text, rules_for(known.values(), log.warning), note)

    matched = {known[match.repro] for match in matches}
    entries = {
        (entry.repro.id, device): entry
        for each in suites
        if (repros := [repro for repro in each.catalogue.repros.values() if repro in matched])
        for device in ("cpu", "gpu")
        for entry in recorded_table(each, repros, device=device).entries
    }
    found = [
        Diagnosed(m, entries[m.repro, "cpu"], entries[m.repro, "gpu"], sharing(m, matches))
        for m in matches
    ]
    facts, unexplained = _facts(list(errors.values()), suite)
    unmatched = [e for e in unexplained if e.type and not any(_is_in(m, e) for m in matches)]
    return Diagnosis(found, facts, unmatched)


def _facts(errors: Sequence[LoggedError], suite: Suite) -> tuple[list[Fact], list[LoggedError]]:
    """Find the first fact about each package, and the errors that have none."""
    pairings = PairingErrors(PackageRecord(suite))
    facts: dict[tuple[type, str], Fact] = {}
    unexplained: list[LoggedError] = []
    for error in errors:
        found: Sequence[Fact]
        if is_not_found(error):
            found = list(filter(None, [install_fact(error, read_wheels(suite))]))
        else:
            found = pairings.facts(error)
        for fact in found:
            facts.setdefault((type(fact), fact.package), fact)
        unexplained += [] if found else [error]
    return list(facts.values()), unexplained


def _is_in(match: Match, error: LoggedError) -> bool:
    return error.line <= match.line <= error.line + error.message.count("\n")
