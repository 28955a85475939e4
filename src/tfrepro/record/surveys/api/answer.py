"""The answer to `tfrepro api`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from tfrepro.errors import InputError
from tfrepro.record.surveys.api import availability as availabilities
from tfrepro.record.surveys.api import calls
from tfrepro.record.surveys.api.aliases import as_written
from tfrepro.record.surveys.api.availability import Availability
from tfrepro.record.surveys.api.names import ROOTS, Names, Releases
from tfrepro.record.surveys.api.question import Question, read_questions
from tfrepro.record.surveys.api.replacements import Replacement, Replacer


@dataclass(frozen=True)
class Answer:
    """Where one name exists, and what to write where it does not."""

    availability: Availability
    instead: Sequence[Replacement]
    # For one that no release has.
    spellings: Sequence[str] = ()
    # For a short one: what else it could have meant.
    others: Sequence[str] = ()
    # Where it is there, but only after an import; and where no import can name it.
    import_only: Releases = 0
    attribute_only: Releases = 0


def ask(names: Names, text: str) -> list[Answer]:
    """Answer for each name in a line of code. Raises `InputError`."""
    replacer = Replacer(names)
    return [_answer(replacer, question) for question in read_questions(text)]


def explain(
    replacer: Replacer, availability: Availability, wanted: Releases | None = None
) -> Answer:
    """Add to a name's availability what to write in its place, on all releases or the `wanted`."""
    names = replacer.names
    instead = replacer.instead(availability, wanted or availability.absent | availability.warned)
    # Only an import can have failed where attributes lead to it.
    plainly = names.by_attributes(availability.dotted)
    usable = availabilities.of_name(names, availability.dotted, plainly).present
    attribute_only = 0 if availability.keyword else availability.absent & usable
    if availability.present or attribute_only:
        return Answer(availability, instead, attribute_only=attribute_only)
    if not availability.keyword:
        return Answer(availability, instead, replacer.spellings(availability.dotted))
    declared = calls.parameters(names, names.lookup(availability.dotted))
    near = get_close_matches(availability.keyword, sorted(declared), cutoff=0.8)
    return Answer(availability, instead, [f"{availability.dotted}({each})" for each in near])


def _answer(replacer: Replacer, question: Question) -> Answer:
    names = replacer.names
    dotted, *others = _complete(replacer, question)
    parent, _, last = dotted.rpartition(".")
    found = {
        "name": names.lookup(dotted),
        "import": names.module(dotted),
        "from": names.imported(parent or dotted, last),
    }[question.form]
    availability = availabilities.of_name(names, dotted, found)
    if question.keyword and availability.present:
        judged = availabilities.of_keyword(names, dotted, found, question.keyword)
        said = availability.messages | judged.messages
        availability = replace(judged, absent=judged.absent | availability.absent, messages=said)
    answer = replace(explain(replacer, availability), others=others)
    is_member = not parent or names.as_class(names.lookup(parent)).present
    if question.keyword or question.form != "name" or is_member:
        return answer
    return replace(
        answer,
        import_only=availability.present & names.by_attributes(dotted).absent,
        attribute_only=availability.present & names.imported(parent, last).absent,
    )


def _complete(replacer: Replacer, question: Question) -> list[str]:
    """List the full names that a question could mean, the likeliest first."""
    dotted = question.dotted if question.form != "name" else as_written(question.dotted)
    first, dot, rest = dotted.partition(".")
    # People say `model` of either, and Sequential has had methods that Model has not.
    member = dotted.removeprefix("tensorflow.keras.").removeprefix("Model.")
    in_models = (f"tensorflow.keras.{cls}.{member}" for cls in ("Model", "Sequential"))
    methods = [name for name in in_models if replacer.names.lookup(name).present][:1]
    if methods and member != dotted:
        return methods
    if first in ROOTS:
        return [dotted]
    starts = replacer.public.ending_in(first) if question.form == "name" else []
    meant = [f"{start}{dot}{rest}" for start in starts] or methods
    if not meant:
        near = get_close_matches(first, [*ROOTS, *replacer.public.last_parts], 1, cutoff=0.8)
        raise InputError(
            f"'{first}' is no public name of TensorFlow or Keras",
            f"did you mean '{near[0]}'?" if near else "begin with tensorflow, keras or tf_keras",
        )
    # Many paths lead to one object, and the other Keras packages go without saying.
    distinct: list[str] = []
    seen: set[str] = set()
    for name in meant:
        nodes = replacer.names.lookup(name).nodes
        if nodes and seen.isdisjoint(nodes) and (name.startswith("tensorflow") or not distinct):
            distinct.append(name)
        seen.update(nodes)
    return distinct or meant[:1]
