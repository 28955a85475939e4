"""Working out which name a question means, and answering it."""

from dataclasses import replace
from difflib import get_close_matches

from tfrepro.errors import InputError
from tfrepro.features.names.question import Question, read_questions
from tfrepro.record.surveys.api.aliases import as_written
from tfrepro.record.surveys.api.answer import Answer, explain
from tfrepro.record.surveys.api.availability import of_keyword, of_name
from tfrepro.record.surveys.api.names import ROOTS, Names
from tfrepro.record.surveys.api.replacements import Replacer


def ask(names: Names, *words: str) -> list[Answer]:
    """Answer for each name in a line of code, or in a list of names. Raises `InputError`."""
    replacer = Replacer(names)
    return [_answer(replacer, question) for question in read_questions(*words)]


def _answer(replacer: Replacer, question: Question) -> Answer:
    names = replacer.names
    dotted, *other_meanings = _meanings(replacer, question)
    parent, _, last = dotted.rpartition(".")
    if question.form == "import":
        found = names.module(dotted)
    elif question.form == "from":
        found = names.imported(parent or dotted, last)
    else:
        found = names.lookup(dotted)

    availability = of_name(names, dotted, found)
    if question.keyword and availability.present:
        keyword = of_keyword(names, dotted, found, question.keyword)
        availability = replace(
            keyword,
            absent=keyword.absent | availability.absent,
            messages=availability.messages | keyword.messages,
        )
    answer = replace(explain(replacer, availability), other_meanings=other_meanings)

    is_in_module = parent and not names.as_class(names.lookup(parent)).present
    if question.keyword or question.form != "name" or not is_in_module:
        return answer
    # A plain name can be reached by an import or by attributes, and only one of them may work.
    return replace(
        answer,
        import_only=availability.present & names.by_attributes(dotted).absent,
        attribute_only=availability.present & names.imported(parent, last).absent,
    )


def _meanings(replacer: Replacer, question: Question) -> list[str]:
    """List the full names that a question could mean, the likeliest first."""
    dotted = as_written(question.dotted) if question.form == "name" else question.dotted
    first, dot, rest = dotted.partition(".")
    member = dotted.removeprefix("tensorflow.keras.").removeprefix("Model.")
    of_model = _member_of_model(replacer.names, member)
    if of_model and member != dotted:
        return [of_model]
    if first in ROOTS:
        return [dotted]
    if question.form == "name" and (starts := replacer.public.ending_in(first)):
        return _without_aliases(replacer.names, [f"{start}{dot}{rest}" for start in starts])
    if of_model:
        return [of_model]
    near = get_close_matches(first, [*ROOTS, *replacer.public.last_parts], 1, cutoff=0.8)
    raise InputError(
        f"'{first}' is not a public name of TensorFlow or Keras",
        f"did you mean '{near[0]}'?" if near else "begin with tensorflow, keras or tf_keras",
    )


def _member_of_model(names: Names, member: str) -> str | None:
    """Find a member of `Model`, or else of `Sequential`, since people call either a model."""
    for model in ("Model", "Sequential"):
        dotted = f"tensorflow.keras.{model}.{member}"
        if names.lookup(dotted).present:
            return dotted
    return None


def _without_aliases(names: Names, paths: list[str]) -> list[str]:
    """Keep the first path to each object. One outside `tensorflow` is kept only if it is first."""
    distinct: list[str] = []
    seen: set[str] = set()
    for path in paths:
        nodes = names.lookup(path).nodes
        if nodes and seen.isdisjoint(nodes) and (path.startswith("tensorflow") or not distinct):
            distinct.append(path)
        seen.update(nodes)
    return distinct or paths[:1]
