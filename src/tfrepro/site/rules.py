"""The rewrite rules as their pages show them: each example's edit, and the errors without it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from tfrepro import versions
from tfrepro.record.record import Record
from tfrepro.record.surveys.api.words import span_of
from tfrepro.record.surveys.rewrites.examples import ExampleFacts
from tfrepro.record.surveys.rewrites.facts import Runs
from tfrepro.record.surveys.rewrites.fixes import Fix
from tfrepro.record.surveys.rewrites.sheet import key_of
from tfrepro.record.surveys.rewrites.standing import standing_of
from tfrepro.rewriting.rule import all_rules
from tfrepro.site.edits import Change, changes_between

_MOST_ERRORS = 8
_MOST_CHANGES = 3


@dataclass(frozen=True)
class ErrorText:
    """What Python prints, and on which releases, in words."""

    text: str
    releases: str


class ShownRule:
    """One rule that was proved on some release."""

    def __init__(self, record: Record, fix: Fix, runs: Runs) -> None:
        self.fix = fix
        self._record = record
        self._rule = all_rules()[fix.rule]
        self._newest = list(fix.tf)[-1]
        self._runs = {name: runs.get(key_of(fix.rule, name), {}) for name in self._rule.examples}

    @cached_property
    def edit(self) -> list[Change]:
        """The lines that change in the rule's first example."""
        return changes_between(self.fix.before, self.fix.after)

    @cached_property
    def source(self) -> str:
        """A sentence that says where the lines of an edit come from."""
        if all(map(self.edits_as_shown, self.fix.tf)):
            return "The lines are from the rule's example."
        newest = versions.minor(self._newest)
        return (
            f"The lines are from the rule's example for {newest}; an older release may need others."
        )

    def edits_as_shown(self, tf: str) -> bool:
        """Say whether a release's examples were run with the same edits as the newest release's."""
        for runs in self._runs.values():
            if (
                tf not in runs
                or self._newest not in runs
                or runs[tf].code != runs[self._newest].code
            ):
                return False
        return True

    @cached_property
    def recorded_errors(self) -> dict[str, set[str]]:
        """Each error that an example gave where the rule was proved, with those releases."""
        found = defaultdict(set)
        for runs in self._runs.values():
            for tf, run in runs.items():
                if tf in self.fix.tf and run.before.error:
                    found[run.before.error].add(tf)
        return found

    @cached_property
    def errors(self) -> list[ErrorText]:
        """The errors that the most releases give, in the order of the examples among equals."""
        commonest = sorted(self.recorded_errors.items(), key=lambda pair: -len(pair[1]))
        surveyed = self._record.names.releases
        return [ErrorText(text, span_of(on, surveyed)) for text, on in commonest[:_MOST_ERRORS]]

    def edit_of_import(self, dotted: str) -> list[Change]:
        """Ask the rule what it makes of a line that imports a name. It may leave that alone."""
        module, _, last = dotted.rpartition(".")
        line = f"from {module} import {last}\n"
        after = ExampleFacts(self._record.names, self._newest).rewritten(self._rule, line)
        return changes_between(line, after)

    def edit_of(self, word: str) -> list[Change]:
        """Give the edit of a proved example that has a word, such as `ceil`, if there is one."""
        if _has_word(self.fix.before, word):
            return _about(word, self.edit)
        for name, code in self._rule.examples.items():
            if not _has_word(code, word):
                continue
            if (
                standing_of(self._runs[name], self._rule.written_for, None, self._newest)
                == "needed"
            ):
                after = ExampleFacts(self._record.names, self._newest).rewritten(self._rule, code)
                return _about(word, changes_between(code, after))
        return []


def _about(word: str, edit: list[Change]) -> list[Change]:
    """Of a long edit, keep the lines that have a word, the imports, and all that is added."""
    if len(edit) <= _MOST_CHANGES:
        return edit
    kept = []
    for change in edit:
        if not change.old or _has_word(change.old, word) or _has_word(change.old, "import"):
            kept.append(change)
    return kept or edit


def _has_word(code: str, word: str) -> bool:
    return bool(re.search(rf"\b{re.escape(word)}\b", code))
