"""The rules as advice: what to write, and on which releases that was seen to give the old values.

Every command that advises takes a rule's fix from here. It reads the index, and loads no rule.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from tfrepro import versions
from tfrepro.formats import Model
from tfrepro.project.suite import Suite
from tfrepro.record.index import Tables
from tfrepro.record.record import Record
from tfrepro.record.surveys.rewrites.offers import OfferedFix
from tfrepro.record.surveys.rewrites.sheet import SURVEY, key_of
from tfrepro.versions import ReleaseSet

# Each step gives another name for which a rule's advice holds too. What holds for a name under
# `tensorflow.keras` holds under `keras`, and not the reverse. The site applies these patterns too,
# so they must mean the same in JavaScript.
SAME_NAMES = (
    (r"^keras\.", "tensorflow.keras."),
    (r"^tensorflow\.(?=(?:losses|metrics|optimizers)\.)", "tensorflow.keras."),
    (r"^tensorflow\.keras\.models\.(?=Model|Sequential)", "tensorflow.keras."),
    (r"^tensorflow\.keras\.Sequential\.", "tensorflow.keras.Model."),
)


class Fix(Model):
    """One rule's advice."""

    rule: str
    # What has changed, why, and what to write.
    title: str
    reason: str
    advice: str
    # Whether the code runs on without the edit, and gives other values.
    is_silent: bool
    # The releases on which code without the edit runs on, and gives other values.
    silent_on: ReleaseSet
    # The releases on which the edit is needed, and gave the old values.
    tf: ReleaseSet
    proved_on: str
    # The rule's first example that has an edit, as it is written for the newest of those releases.
    before: str
    after: str
    # The catalogue's rows, and the patterns of the names, that it mends.
    repros: tuple[str, ...]
    names: tuple[str, ...]

    def offer(self) -> OfferedFix:
        """Give the part that a command shows."""
        return OfferedFix(rule=self.rule, advice=self.advice, tf=self.tf, proved_on=self.proved_on)


def all_fixes(record: Record) -> Sequence[Fix]:
    """List the rules that were proved on some release."""
    return record.index_of(SURVEY).get("rewrite fixes", _fixes_of, list[Fix])


def for_repro(record: Record, repro: str) -> list[OfferedFix]:
    """List the fixes for a row of the catalogue."""
    return [fix.offer() for fix in all_fixes(record) if repro in fix.repros]


def for_name(record: Record, name: str) -> list[OfferedFix]:
    """List the fixes for a full name, or for a keyword as in `keras.optimizers.Adam(lr)`.

    Each has only the releases on which its rule mends that very name.
    """
    table = by_name(record)
    for spelling in _spellings(name):
        if rows := table.get(spelling):
            return [OfferedFix.model_validate(row) for row in rows]
    return []


def by_name(record: Record) -> Mapping[str, list[dict[str, Any]]]:
    """Open the table of the names that the rules mend. A row has the fields of `OfferedFix`."""
    return record.index_of(SURVEY).tables("rewrite names", _names_of)["names"]


def _spellings(name: str) -> list[str]:
    """List a name, and then the names under which a rule may know the same thing."""
    found = [name]
    for pattern, replacement in SAME_NAMES:
        found.append(re.sub(pattern, replacement, found[-1]))
    return list(dict.fromkeys(found))


def _names_of(suite: Suite) -> Tables:
    # These load every rule.
    from tfrepro.record.surveys.api.words import span_of
    from tfrepro.record.surveys.rewrites.mended_names import mended_by
    from tfrepro.rewriting.rule import all_rules

    record = Record(suite)
    rows: dict[str, list[dict[str, Any]]] = {}
    for fix in all_fixes(record):
        for name, releases in mended_by(all_rules()[fix.rule], fix.tf, record.names).items():
            proved_on = span_of(releases, record.names.releases)
            offer = OfferedFix(rule=fix.rule, advice=fix.advice, tf=releases, proved_on=proved_on)
            rows.setdefault(name, []).append(offer.model_dump(mode="json"))
    return {"names": rows}


def _fixes_of(suite: Suite) -> list[Fix]:
    # These load every rule.
    from tfrepro.record.surveys.api.words import span_of
    from tfrepro.record.surveys.rewrites.examples import ExampleFacts
    from tfrepro.record.surveys.rewrites.facts import recorded_runs
    from tfrepro.record.surveys.rewrites.standing import standing_of
    from tfrepro.rewriting.rule import all_rules

    record, found = Record(suite), []
    recorded = recorded_runs(record)
    for rule in all_rules().values():
        # For each release, an example that is proved there. One that is not rules the release out.
        proved: dict[str, str] = {}
        unproved: set[str] = set()
        silent: set[str] = set()
        for name in rule.examples:
            runs = recorded.get(key_of(rule.id, name), {})
            for tf in runs:
                standing = standing_of(runs, rule.written_for, None, tf)
                if standing == "needed":
                    proved.setdefault(tf, name)
                    if not runs[tf].before.error:
                        silent.add(tf)
                elif standing == "unproved":
                    unproved.add(tf)
        releases = ReleaseSet(proved.keys() - unproved)
        if not releases:
            continue
        newest = max(releases, key=versions.order)
        before = rule.examples[proved[newest]]
        fix = Fix(
            rule=rule.id,
            title=rule.title,
            reason=rule.reason,
            advice=rule.advice,
            is_silent=rule.is_silent,
            silent_on=releases & silent,
            tf=releases,
            proved_on=span_of(releases, record.names.releases),
            before=before,
            after=ExampleFacts(record.names, newest).rewritten(rule, before),
            repros=tuple(rule.repros),
            names=tuple(rule.names),
        )
        found.append(fix)
    return found
