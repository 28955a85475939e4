"""The lost names that have a page of their own, and what each page says."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from tfrepro import versions
from tfrepro.features.diagnose.sources.names import OF_A_MODULE
from tfrepro.record.record import Record
from tfrepro.record.surveys.api import words
from tfrepro.record.surveys.api.aliases import as_written
from tfrepro.record.surveys.api.answer import explain
from tfrepro.record.surveys.api.availability import look_up
from tfrepro.record.surveys.api.description import NameDescription, describe, keras_by_release
from tfrepro.record.surveys.api.names import Names
from tfrepro.record.surveys.api.replacements import replacer_of
from tfrepro.record.surveys.rewrites import fixes
from tfrepro.site.edits import Change
from tfrepro.site.name_errors import errors_for
from tfrepro.site.remedies import Remedy
from tfrepro.site.rules import ErrorText, ShownRule
from tfrepro.site.surveys import Surveys
from tfrepro.site.views import Site

_WORTH_LEADING_WITH = ("same", "once-same", "moved", "holds")


@dataclass(frozen=True)
class LostName:
    """A name that the newest release lacks."""

    dotted: str
    page: str
    # The release from which on every release lacks it.
    lost_in: str
    remedy: Remedy
    # The id of the rule that mends it, if any does.
    rule: str | None
    errors: Sequence[ErrorText]
    # What `tfrepro api` says of it.
    details: Sequence[str]

    @property
    def short(self) -> str:
        """The name as people write it."""
        return _short(self.dotted)


def lost_names(record: Record, site: Site, surveys: Surveys) -> list[LostName]:
    """Describe each much-used name that some release has, and the newest has lost."""
    names = surveys.names.record
    if not names.releases:
        return []
    replacer, keras = replacer_of(names), keras_by_release(names)
    newest, in_the_matrix = names.bits(names.releases[-1:]), names.bits(site.matrix_columns)
    found = []
    pages: set[str] = set()
    for dotted in sorted(set(_much_used(record, site, surveys))):
        availability = look_up(names, dotted)
        if not availability.present or not availability.absent & newest:
            continue
        name = describe(names, explain(replacer, availability))
        lacking = list(takewhile(name.absent.__contains__, reversed(names.releases)))
        rule = _rule_for(record, surveys.rules, dotted, names.releases[-1])
        remedy = _by_rule(record, rule, dotted) if rule else _without_a_rule(names, name)
        page = _page(dotted, pages)
        pages.add(page.lower())
        details = [words.headline_of(name, names.releases)]
        # The survey's guesses at a replacement would only cast doubt on a proved one.
        if not rule:
            details += words.details_of(name, keras)
        lost = LostName(
            dotted=dotted,
            page=page,
            lost_in=versions.minor(lacking[-1]),
            remedy=remedy,
            rule=rule.fix.rule if rule else None,
            errors=errors_for(names, dotted, in_the_matrix),
            details=details,
        )
        found.append(lost)
    return found


def _much_used(record: Record, site: Site, surveys: Surveys) -> Iterator[str]:
    """Yield the names that the rules mend, that recorded errors miss, and that are written `tf.X`.

    Some of them are not lost. A keyword has no page, since its rule's page has its error.
    """
    names = surveys.names.record
    for rule in surveys.rules.values():
        yield from _missed_in(rule.recorded_errors)
        for pattern in rule.fix.names:
            dotted = pattern.removesuffix(".*")
            if "*" not in dotted and "(" not in dotted:
                yield dotted
            # Where the module is gone too, its own page has the error for all that was in it.
            if pattern.endswith(".*") and names.releases[-1] in _having(names, dotted):
                yield from _mended_within(record, dotted)
    for failure in site.failures:
        yield from _missed_in(wording.example.detail for wording in failure.wordings)
    for _, group in surveys.names.groups:
        for dotted in group:
            if dotted.rpartition(".")[0] == "tensorflow":
                yield dotted


def _missed_in(errors: Iterable[str]) -> Iterator[str]:
    """Yield each module, and each name in a module, that some errors say is not there."""
    for error in errors:
        for pattern in OF_A_MODULE.values():
            if missed := re.search(pattern, error):
                owner, name = as_written(missed["owner"]), missed.groupdict().get("name")
                yield f"{owner}.{name}" if name else owner


def _having(names: Names, dotted: str) -> list[str]:
    return names.listed(names.lookup(dotted).present)


def _mended_within(record: Record, module: str) -> Iterator[str]:
    for name in sorted(record.names.names_in(record.names.lookup(module))):
        if f"{module}.{name}" in fixes.by_name(record):
            yield f"{module}.{name}"


def _rule_for(
    record: Record, rules: Mapping[str, ShownRule], dotted: str, newest: str
) -> ShownRule | None:
    """Find the rule that mends a name on the newest release, or else what is in that module."""
    for offer in fixes.for_name(record, dotted):
        if newest in offer.tf and offer.rule in rules:
            return rules[offer.rule]
    for rule in rules.values():
        if f"{dotted}.*" in rule.fix.names and newest in rule.fix.tf:
            return rule
    for rule in rules.values():
        is_of_a_module = any(name.startswith(f"{dotted}.") for name in rule.fix.names)
        if is_of_a_module and newest in rule.fix.tf and dotted in _missed_in(rule.recorded_errors):
            return rule
    return None


def _by_rule(record: Record, rule: ShownRule, dotted: str) -> Remedy:
    # A rule may mend one name on fewer releases than its examples.
    offers = [each for each in fixes.for_name(record, dotted) if each.rule == rule.fix.rule]
    proved_on = offers[0].proved_on if offers else rule.fix.proved_on
    # The title says which of a module's names the advice is for.
    advice = rule.fix.advice if offers else f"{rule.fix.title} {rule.fix.advice}"
    module, _, last = dotted.rpartition(".")
    if edit := rule.edit_of(last):
        return Remedy(advice, f"Proved on {proved_on}. {rule.source}", edit)
    evidence = f"The rule was proved on {proved_on}, with other names than this one."
    if module and record.names.module(module).present and (edit := rule.edit_of_import(dotted)):
        return Remedy(advice, f"This is the rule's edit of an import. {evidence}", edit)
    command = f"tfrepro upgrade . --tf {versions.minor(record.names.releases[-1])}"
    return Remedy(advice, evidence, command=command)


def _without_a_rule(names: Names, name: NameDescription) -> Remedy:
    """Offer the surest other name. One that is not the same object is marked as untried."""
    for offer in name.replacements:
        if names.releases[-1] not in offer.tf or offer.reason not in _WORTH_LEADING_WITH:
            continue
        other, where = _short(offer.name), words.span_of(offer.tf, names.releases)
        code = words.offer(offer).strip("`") if offer.needs_import else other
        edit = [Change(_short(name.name), code)]
        if offer.reason == "same":
            evidence = f"It is the same object on {where}. It was looked up, and not called."
            return Remedy(f"Write `{other}` in its place.", evidence, edit)
        evidence = f"That name exists on {where} ({words.REASONS[offer.reason]})."
        return Remedy(f"Try `{other}` in its place, which is untried.", evidence, edit)
    last = versions.minor(list(name.present)[-1])
    advice = f"No replacement is proved. The last release that has it is {last}."
    evidence = "This command looks for an environment in which your script runs as it is."
    return Remedy(advice, evidence, command="tfrepro repair train.py --venv .venv-old")


def _short(dotted: str) -> str:
    return re.sub(r"^tensorflow\.(?!python\.)", "tf.", dotted)


def _page(dotted: str, taken: set[str]) -> str:
    """Choose a path. Some disks take `tf.Print` and `tf.print` for one file."""
    page = f"names/{dotted}.html"
    if page.lower() in taken:
        return f"names/{dotted}-2.html"
    return page
