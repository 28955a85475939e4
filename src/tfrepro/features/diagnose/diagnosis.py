"""Searching a log with the table of rules, and putting the answers together."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tfrepro.features.diagnose import look_ups, matching
from tfrepro.features.diagnose.caveats import caveats
from tfrepro.features.diagnose.errors import MAX_ERRORS, LoggedError
from tfrepro.features.diagnose.installed import VersionReader
from tfrepro.features.diagnose.leading import SIGNS_OF_A_CRASH, SIGNS_OF_A_STOP, lead_of
from tfrepro.features.diagnose.matching import Match
from tfrepro.features.diagnose.result import (
    Caveat,
    DiagnoseResult,
    KnownFact,
    KnownMatch,
    LoggedVersions,
    UnexplainedError,
)
from tfrepro.features.diagnose.rules import LAST_RESORT, Coverage, Fact, Failure, Hint
from tfrepro.features.diagnose.table import RuleTable
from tfrepro.features.diagnose.windows import windows
from tfrepro.log_masking import mask_log
from tfrepro.record.surveys.rewrites.offers import OfferedFix, on_releases
from tfrepro.versions import minor


class _Placed(NamedTuple):
    """A fact, and the line of the log that it answers."""

    fact: Fact
    line: int
    quote: str


class _Found(NamedTuple):
    """What one reading of a log finds."""

    matches: list[Match]
    about_the_machine: list[Match]
    errors: list[LoggedError]
    versions: LoggedVersions
    # The signs of a stop or of a crash.
    signs: set[str]


def diagnose_log(pieces: Iterable[str], table: RuleTable) -> DiagnoseResult:
    """Explain the errors in a log, which is given in pieces of any size."""
    matches, about_the_machine, errors, versions, signs = _search(pieces, table)

    facts: dict[tuple[str, str], _Placed] = {}
    for match in about_the_machine:
        from tfrepro.features.diagnose.look_ups import machines  # Few logs need it.

        if found := machines.answer(match.rule.topic, match.values, table.record, versions):
            facts[found["kind"], found["subject"]] = _Placed(found, match.line, match.quote)
    unexplained = []
    for error in errors:
        answers = _without_needless(_answers_to(error, table, versions), error, matches)
        is_explained = any(error.covers(match.line) for match in (*matches, *about_the_machine))
        has_a_fact = any(answer["type"] == "fact" for answer in answers)
        raised_by = None
        if not (is_explained or has_a_fact):
            statement, raised_by = _from_its_wording(error, table, versions.tensorflow)
            answers = [statement] if statement and not answers else answers
        quote = matching.quote(error.headline)
        for answer in answers:
            if answer["type"] == "fact":
                key = (answer["kind"], answer["subject"])
                facts.setdefault(key, _Placed(answer, error.line, quote))
                is_explained = True
        hints = tuple(answer["text"] for answer in answers if answer["type"] == "hint")
        if not is_explained and (hints or error.type or raised_by):
            unexplained.append(
                UnexplainedError(line=error.line, quote=quote, hints=hints, raised_by=raised_by)
            )
    in_order = sorted(facts.values(), key=lambda placed: (placed.fact["order"], placed.line))

    known_matches = []
    coverage: list[tuple[str, Coverage]] = []
    for match in matches:
        failure = table.answer_to(match.rule)
        if failure["type"] == "failure":
            known_matches.append(_known_match(match, failure, matches, versions.tensorflow))
            coverage.append((match.rule.topic, failure))
    coverage += [(placed.fact["subject"], placed.fact) for placed in in_order]
    known_facts = [_known_fact(placed, versions.tensorflow) for placed in in_order]
    only_logged = [match.repro for match in known_matches if match.is_only_logged]
    # Where a mere log line was measured says nothing of the answers to an error.
    about_errors = [each for each in coverage if each[0] not in only_logged]
    doubts = _caveats(versions, about_errors or coverage, table)
    not_seen = [subject for caveat in doubts for subject in caveat.subjects]
    lead = lead_of(
        known_matches, known_facts, errors, not_seen, only_logged=only_logged, signs=signs
    )

    return DiagnoseResult(
        lead=lead,
        matches=tuple(known_matches),
        facts=tuple(known_facts),
        hints=tuple(hint for error in unexplained for hint in error.hints),
        unmatched=tuple(error.quote for error in unexplained if not error.hints),
        unexplained=tuple(unexplained),
        versions=versions,
        caveats=doubts,
    )


def _search(pieces: Iterable[str], table: RuleTable) -> _Found:
    """Read the log once, for known failures, the machine, its different errors, and versions."""
    best: dict[str, Match] = {}
    machine: dict[str, Match] = {}
    errors: dict[str, LoggedError] = {}
    signs: set[str] = set()
    reader = VersionReader()
    for window in windows(pieces):
        reader.read(window.sample)
        matching.match_lines(window, table.for_lines, best)
        matching.match_lines(window, table.for_machines, machine)
        signs.update(filter(window.has, (*SIGNS_OF_A_STOP, *SIGNS_OF_A_CRASH)))
        if len(errors) < MAX_ERRORS:
            for error in window.errors():
                errors.setdefault(error.identity, error)
    first_errors = list(errors.values())[:MAX_ERRORS]
    masked = list(map(_masked, first_errors))
    return _Found(
        matching.best_first(best),
        matching.best_first(machine),
        masked,
        reader.versions,
        signs,
    )


def _masked(error: LoggedError) -> LoggedError:
    """Take passwords and tokens out of what the answers to an error may repeat."""
    return replace(error, message=mask_log(error.message), after=mask_log(error.after))


def _answers_to(error: LoggedError, table: RuleTable, logged: LoggedVersions) -> list[Fact | Hint]:
    answers: list[Fact | Hint] = []
    by_function: dict[str, list[look_ups.Request]] = defaultdict(list)
    for match in matching.match_error(error, table.for_errors):
        answer = table.answer_to(match.rule)
        if answer["type"] == "look-up":
            request = look_ups.Request(match.values, answer["arguments"])
            by_function[answer["function"]].append(request)
        elif answer["type"] != "failure":
            answers.append(answer)
    for function, requests in by_function.items():
        asked = look_ups.Question(error, requests, table.record, logged.tensorflow, logged.python)
        answers += look_ups.answer(function, asked)
    return answers


def _from_its_wording(
    error: LoggedError, table: RuleTable, tf: str | None
) -> tuple[Fact | None, str | None]:
    """Give a fact if the message itself blames a version, and say which versions have it."""
    from tfrepro.features.diagnose.look_ups import wordings  # Most errors have an answer by now.

    found = wordings.wordings_of(error, table.record)
    return wordings.own_statement(found, error, tf), wordings.in_words(found) or None


def _without_needless(
    answers: list[Fact | Hint], error: LoggedError, matches: Sequence[Match]
) -> list[Fact | Hint]:
    """Drop a fact of last resort if a known failure or another fact answers the error."""
    others = [each for each in answers if each["type"] != "fact" or each["order"] != LAST_RESORT]
    has_a_fact = any(each["type"] == "fact" for each in others)
    if has_a_fact or any(error.covers_unwrapped(match.line) for match in matches):
        return others
    return answers


def _known_match(
    match: Match, failure: Failure, matches: Sequence[Match], tf: str | None
) -> KnownMatch:
    others = [other for other in matches if other.line == match.line and other is not match]
    return KnownMatch.model_validate(
        {
            **failure["fields"],
            "fixes": _fixes(failure["fields"]["fixes"], tf),
            "confidence": match.values["confidence"],
            "confirmed": "clue" in match.values,
            "is_only_logged": "only logged" in match.values,
            "line": match.line,
            "quote": match.quote,
            "shares_with": [other.rule.topic for other in others],
        }
    )


def _fixes(rows: Sequence[Mapping[str, Any]], tf: str | None) -> tuple[OfferedFix, ...]:
    """Read an answer's fixes. If the log shows its release, keep those that were proved on it."""
    fixes = tuple(map(OfferedFix.model_validate, rows))
    return on_releases(fixes, [tf]) if tf else fixes


def _known_fact(placed: _Placed, tf: str | None) -> KnownFact:
    fact = placed.fact
    return KnownFact(
        kind=fact["kind"],
        subject=fact["subject"],
        summary="\n".join([fact["headline"], *fact["details"]]),
        headline=fact["headline"],
        details=tuple(fact["details"]),
        works_with=fact["works_with"],
        fixes=_fixes(fact["fixes"], tf),
        line=placed.line,
        quote=placed.quote,
        cause=fact["cause"],
        action=fact["action_on"].get(minor(tf) if tf else "", fact["action"]),
        basis=fact["basis"],
        library=fact["library"],
    )


def _caveats(
    versions: LoggedVersions, coverage: Sequence[tuple[str, Coverage]], table: RuleTable
) -> tuple[Caveat, ...]:
    if versions == LoggedVersions():
        return ()
    return tuple(caveats(versions, coverage, table.environments))
