"""Rules for any survey, from the errors that it offers. A new survey needs nothing more."""

import re
from collections import defaultdict

from tfrepro.features.diagnose.caveats import minors
from tfrepro.features.diagnose.rules import Rule, Rules, Test, fact
from tfrepro.record.record import Record
from tfrepro.record.surveys.survey import KnownError, Survey
from tfrepro.verdicts.errors import normalise
from tfrepro.versions import ReleaseSet

# A shorter message could be anyone's, and counts only with a traceback through TensorFlow or Keras.
_DISTINCTIVE_WORDS = 6
_THROUGH_TENSORFLOW = Test("packages", "matches", " (?:tensorflow|keras|tf_keras) ")


def add_rules(table: Rules, survey: Survey, record: Record) -> None:
    """Add a rule for each wording of each probe's errors."""
    alike: dict[tuple[str, str, str], list[KnownError]] = defaultdict(list)
    for error in survey.known_errors(record):
        first_line = error.message.partition("\n")[0]
        typed = re.match(r"(\w+(?:Error|Exception)): (.*)", first_line)
        error_type, message = typed.groups() if typed else ("", first_line)
        alike[error.probe, error_type, normalise(message)].append(error)

    surveyed: set[str] = set()
    for layer in record.layers:
        surveyed.update(survey.files(layer.suite.results).releases())
    for (probe, error_type, words), errors in alike.items():
        if not words:
            continue
        requires = [[Test("words", "begins", words)]]
        if error_type:
            requires.append([Test("type", "equals", error_type), Test("type", "equals", "")])
        if len(words.split()) < _DISTINCTIVE_WORDS:
            requires.append([_THROUGH_TENSORFLOW])
        seen_on = ReleaseSet(tf for error in errors for tf in error.releases)
        where = seen_on.describe(among=list(ReleaseSet(surveyed)))
        subjects = ", ".join(dict.fromkeys(error.subject for error in errors))
        headline = f"This error was seen on TensorFlow {where}."
        answer = fact(survey.name, probe, headline, [f"{survey.title}: {subjects}."])
        answer["measured"] = minors(surveyed)
        answer["unaffected"] = [tf for tf in answer["measured"] if tf not in minors(seen_on)]
        topic = f"{survey.name} {probe}"
        table.rules.append(Rule(topic, table.key_of(answer), requires, rank=-len(words)))
