"""The files that the box loads when it is first used: `diagnose`'s rules, and the topics."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict

from tfrepro.features.diagnose import cleaning, errors, parts
from tfrepro.features.diagnose.look_ups.names import MOST_USED, PUBLIC_CLASSES
from tfrepro.features.diagnose.rules import NEAR, Rule, Test
from tfrepro.features.diagnose.sources.failures import rules_of
from tfrepro.features.diagnose.sources.patterns import for_browser
from tfrepro.features.diagnose.table import RuleTable
from tfrepro.project.catalogue.repro import Repro
from tfrepro.record.record import Record
from tfrepro.site.box import answers, machines, pairings, topics
from tfrepro.site.box.regexes import for_script, steps_for_script
from tfrepro.site.script_data import as_script
from tfrepro.site.surveys import Surveys
from tfrepro.site.views import Site
from tfrepro.verdicts import errors as error_words


def files(
    record: Record, site: Site, surveys: Surveys, notify: Callable[[str], None]
) -> dict[str, str]:
    """Build each file's text, by path. `notify` is told of each pattern that is left out."""
    rules: list[Rule] = []
    shown: dict[str, object] = {}
    for failure in site.failures:
        for pattern in _python_only_patterns(failure.repro):
            notify(
                f"{failure.repro.path}: the site leaves out {pattern!r}, which a browser may read"
                " differently; `tfrepro diagnose` still uses it"
            )
        rules += rules_of(failure.repro, failure.repro.id, for_browser)
        shown[failure.repro.id] = answers.of_failure(failure, surveys)

    table = RuleTable(record)
    for key, rule in {rule.answer: rule for rule in table.for_errors}.items():
        if answer := answers.of_survey(table.answer_to(rule), surveys):
            shown[key] = answer
    # A rule whose answer has no page here stays if it may outrank one whose answer has.
    answered = {rule.topic for rule in table.for_errors if rule.answer in shown}
    rules += [rule for rule in table.for_errors if rule.topic in answered]

    known = {"reading": _how_to_read_a_log(), "rules": list(map(_rule, rules)), "answers": shown}
    known["machines"] = {
        "rules": list(map(_rule, machines.rules(table))),
        "answers": machines.answers(table),
    }
    pip_rules = [rule for rule in table.for_errors if rule.topic in ("no wheel", "conflict")]
    pip = {"pipRules": list(map(_rule, pip_rules))}
    found = topics.for_script(site, surveys)
    return {
        "assets/known.js": as_script("KNOWN", known),
        "assets/topics.js": as_script("TOPICS", found),
        "assets/pairings-data.js": as_script("PAIRINGS", pairings.for_script(surveys) | pip),
    }


def _python_only_patterns(repro: Repro) -> Iterator[str]:
    extra = repro.settings.diagnose
    messages = [signature.pattern for signature in repro.signatures]
    for pattern in dict.fromkeys([*messages, *extra.patterns, *extra.clues, *extra.unless]):
        if pattern and not for_browser(pattern):
            yield pattern


def _rule(rule: Rule) -> dict[str, object]:
    """Give a rule as it is, but with each pattern as the arguments of `RegExp`."""

    def converted(test: Test) -> Sequence[object]:
        text, comparison, value, expected = test
        if comparison not in ("matches", "near"):
            return test
        # A repro's patterns have been rewritten for a browser already.
        pattern = (value, "u") if rule.line else for_script(value)
        return text, comparison, pattern, expected

    return {
        **rule._asdict(),
        "line": rule.line and converted(rule.line),
        "requires": [list(map(converted, tests)) for tests in rule.requires],
    }


def _how_to_read_a_log() -> dict[str, object]:
    return {
        "cleaning": list(map(asdict, cleaning.STEPS)),
        "near": NEAR,
        "error": for_script(errors.ERROR),
        "startOfATraceback": for_script(errors.START_OF_A_TRACEBACK),
        "withinALayer": errors.WITHIN_A_LAYER,
        "reach": errors.REACH,
        "maxLength": errors.MAX_LENGTH,
        "maxErrors": errors.MAX_ERRORS,
        "frame": for_script(error_words.FRAME),
        "cause": for_script(error_words.CAUSE),
        "normalising": steps_for_script(error_words.NORMALISING),
        "word": for_script(error_words.WORD),
        "omission": parts.OMISSION,
        "typeInAMessage": for_script(parts.TYPE_IN_A_MESSAGE),
        "endOfASentence": for_script(parts.END_OF_A_SENTENCE),
        "publicClasses": steps_for_script(PUBLIC_CLASSES),
        "mostUsed": MOST_USED,
    }
