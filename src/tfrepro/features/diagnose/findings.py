"""All that the record says of a log: known failures, and what the surveys saw."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from tfrepro.features.diagnose import bounds
from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.features.diagnose.facts import AnyHint, Fact, Surveys, best_first
from tfrepro.features.diagnose.installed import Installed, VersionReader
from tfrepro.features.diagnose.matching import Match, find_matches, sharing
from tfrepro.features.diagnose.rules import Rule, rules_for
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.record import Record
from tfrepro.record.table import Entry

log = logging.getLogger(__name__)

# Different errors; a log's later ones are searched for known failures only.
MAX_ERRORS = 200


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
    hints: Sequence[AnyHint]
    unmatched: Sequence[LoggedError]
    installed: Installed
    caveats: Sequence[bounds.Caveat]


def diagnose(text: Iterable[str], suite: Suite) -> Diagnosis:
    """Search one log."""
    return Diagnoser(suite).diagnose(text)


class Diagnoser:
    """Searches logs for a suite's failures and the bundled ones. Of one id, the suite's counts."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._suites = [suite] if suite.root == bundled_root() else [Suite(bundled_root()), suite]
        self._surveys = Surveys(suite)

    def diagnose(self, text: Iterable[str]) -> Diagnosis:
        """Search one log, given in pieces."""
        errors: dict[str, LoggedError] = {}

        def note(error: LoggedError) -> None:
            if len(errors) < MAX_ERRORS:
                errors.setdefault(re.sub(r"\d+", "", error.text), error)

        versions = VersionReader()
        matches = find_matches(versions.watch(text), self._rules, note)
        facts: dict[tuple[type, str], Fact] = {}
        hints: list[AnyHint] = []
        unmatched = []
        for error in errors.values():
            found, hinted = self._surveys.explain(error)
            for fact in found:
                facts.setdefault((type(fact), fact.subject), fact)
            if not (found or any(_is_in(match, error) for match in matches)):
                hints += hinted
                unmatched += [error] if error.type and not hinted else []
        known, in_order = self._with_record(matches), sorted(facts.values(), key=best_first)
        caveats = self._caveats(versions.installed, known, in_order)
        return Diagnosis(known, in_order, hints, unmatched, versions.installed, caveats)

    @cached_property
    def _known(self) -> dict[str, Repro]:
        for error in self._suite.catalogue.broken.values():
            log.warning("left out: %s", error)
        return {name: r for each in self._suites for name, r in each.catalogue.repros.items()}

    @cached_property
    def _rules(self) -> list[Rule]:
        return rules_for(self._known.values(), log.warning)

    def _caveats(
        self, installed: Installed, known: Sequence[Diagnosed], facts: Sequence[Fact]
    ) -> list[bounds.Caveat]:
        if installed == Installed():
            return []
        answers = [bounds.of_failure([each.cpu, each.gpu]) for each in known]
        answers += filter(None, map(bounds.of_fact, facts))
        return list(bounds.caveats(installed, answers, self._surveys.names.headers.values()))

    def _with_record(self, matches: Sequence[Match]) -> list[Diagnosed]:
        matched = {self._known[match.repro] for match in matches}
        entries = {
            (entry.repro.id, device): entry
            for each in self._suites
            if (repros := [repro for repro in each.catalogue.repros.values() if repro in matched])
            for device in ("cpu", "gpu")
            for entry in Record(each).table(repros, device=device).entries
        }
        return [
            Diagnosed(m, entries[m.repro, "cpu"], entries[m.repro, "gpu"], sharing(m, matches))
            for m in matches
        ]


def _is_in(match: Match, error: LoggedError) -> bool:
    return error.line <= match.line <= error.line + error.message.count("\n")
