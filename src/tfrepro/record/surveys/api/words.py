"""What the API survey says of a name, in words and as an object."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import and_

from tfrepro import versions
from tfrepro.console import Terminal
from tfrepro.formats import Model
from tfrepro.record import installing
from tfrepro.record.surveys.api.answer import Answer
from tfrepro.record.surveys.api.availability import KERAS_ENDINGS, Availability
from tfrepro.record.surveys.api.names import Names, Releases, union
from tfrepro.record.surveys.api.replacements import MOST, Reason, Replacement
from tfrepro.record.surveys.packages import words

REASONS: dict[Reason, str] = {
    "same": "the same object under another name",
    "renamed": "untried: the message names it, but it may take other values",
    "once-same": "untried: once the same object, but other code here, which may act differently",
    "moved": "untried: the same path, which may be other code",
    "holds": "untried: it has names that were there",
    "namesake": "untried: the same name, which may do something else",
    "tf-keras": "untried: Keras 2, which must then be used throughout",
    "private": "untried: private, so it may move again",
}
NEEDS_ENDING = f"unless the path ends in {', '.join(KERAS_ENDINGS[:-1])} or {KERAS_ENDINGS[-1]}"
MOST_OTHERS = 3


class Offer(Model):
    """A replacement, with the releases on which it was seen to resolve."""

    name: str
    reason: Reason
    tf: tuple[str, ...]
    needs_import: bool


class NameResult(Model):
    """Where a name exists. A release in neither list was not measured."""

    name: str
    present: tuple[str, ...]
    absent: tuple[str, ...]
    instead: tuple[str, ...]
    warns: tuple[str, ...]
    # Among those in `warns`, where it is refused unless the path ends like a Keras file's.
    needs_ending: tuple[str, ...]
    replacements: tuple[Offer, ...]
    spellings: tuple[str, ...]


class ApiResult(NameResult):
    """The result of `api`: for a line with several names, all of them together, and then each."""

    names: tuple[NameResult, ...]


def span(names: Names, releases: Releases) -> str:
    """Write a set of releases, as in `1.15 to 2.8, 2.13`."""
    return words.releases(names.listed(releases), names.releases)


def headline(names: Names, availability: Availability) -> str:
    """Say in a sentence where a name is."""
    has, lacks = ("taken", "refused") if availability.keyword else ("present", "absent")
    if not availability.present:
        where = span(names, availability.absent)
        return f"{lacks.title()} on every release measured: {where}." if where else "Not measured."
    states = {
        has: availability.present & ~availability.warned,
        "taken with a warning": availability.warned & ~availability.needs_ending,
        lacks: availability.absent,
    }
    text = "; ".join(f"{state} on {span(names, on)}" for state, on in states.items() if on)
    if availability.needs_ending:
        text += f"; refused on {span(names, availability.needs_ending)} {NEEDS_ENDING}"
    return f"{text.removeprefix('; ').capitalize()}."


def offer(replacement: Replacement) -> str:
    """Write a replacement as it would stand in code."""
    module, _, last = replacement.name.rpartition(".")
    is_importable = replacement.needs_import and last.isidentifier()
    return f"`from {module} import {last}`" if is_importable else f"`{replacement.name}`"


def verb(replacement: Replacement) -> str:
    """Choose how firmly to advise a replacement."""
    return "use" if replacement.reason == "same" else "try"


def needs_tf_keras(replacement: Replacement) -> bool:
    """Say whether a replacement is in a package that TensorFlow does not install."""
    return replacement.name.startswith("tf_keras")


def details(names: Names, answer: Answer) -> Iterator[str]:
    """Yield the lines that follow the headline."""
    availability = answer.availability
    # Keras 2 and tf-keras say the same thing with small changes, so the latest will do.
    latest = sorted(availability.messages.items(), key=lambda pair: pair[1].bit_length())[-2:]
    for text, releases in latest:
        says = "warns" if releases & availability.warned & ~availability.needs_ending else "says"
        yield f"On {span(names, releases)} it {says}: {text}"
    if unsure := availability.for_some_files & ~availability.needs_ending:
        yield f"On {span(names, unsure)}, one kind of file took it; another kind may refuse it."
    if answer.spellings:
        yield f"Did you mean {' or '.join(f'`{name}`' for name in answer.spellings)}?"
    for each in answer.instead:
        advice = f"{verb(each)} {offer(each)} ({REASONS[each.reason]})"
        yield f"On {span(names, each.releases)}, {advice}."
    if any(map(needs_tf_keras, answer.instead)):
        yield installing.tf_keras()
    later = names.everywhere & -1 << availability.present.bit_length()
    if availability.present and availability.absent & later and not answer.instead:
        last = f" The last release with it is {_last(names, availability)}."
        yield f"No replacement was found.{last * (not later & ~availability.absent)}"
    elif 0 < len(answer.instead) < MOST and (
        left := availability.absent & later & ~_covered(answer)
    ):
        yield f"No replacement was found for {span(names, left)}."
    if availability.dotted.startswith("keras") and (where := _keras_span(names, availability)):
        yield f"By the version of Keras: present on {where}."
    unknown = (
        names.everywhere & ~availability.present & ~availability.absent & ~availability.out_of_reach
    )
    if unknown and availability.present:
        yield f"Not measured on {span(names, unknown)}."


def show(out: Terminal, names: Names, answers: Sequence[Answer]) -> None:
    """Print each answer."""
    for answer in answers:
        availability = answer.availability
        out.say((availability.name, "bold"))
        for line in (
            headline(names, availability),
            *details(names, answer),
            *_notes(names, answer),
        ):
            out.paragraph(line)


def as_object(names: Names, answers: Sequence[Answer]) -> ApiResult:
    """Describe the answers."""
    each = tuple(_as_object(names, answer) for answer in answers)
    availabilities = [answer.availability for answer in answers]
    return ApiResult(
        name=", ".join(result.name for result in each),
        present=tuple(names.listed(reduce(and_, (s.present for s in availabilities)))),
        absent=tuple(names.listed(union(s.absent for s in availabilities))),
        warns=tuple(names.listed(union(s.warned for s in availabilities))),
        needs_ending=tuple(names.listed(union(s.needs_ending for s in availabilities))),
        instead=tuple(name for result in each for name in result.instead),
        replacements=tuple(offer for result in each for offer in result.replacements),
        spellings=tuple(name for result in each for name in result.spellings),
        names=each,
    )


def _as_object(names: Names, answer: Answer) -> NameResult:
    offers = tuple(
        Offer(
            name=each.name,
            reason=each.reason,
            tf=tuple(names.listed(each.releases)),
            needs_import=each.needs_import,
        )
        for each in answer.instead
    )
    return NameResult(
        name=answer.availability.name,
        present=tuple(names.listed(answer.availability.present)),
        absent=tuple(names.listed(answer.availability.absent)),
        warns=tuple(names.listed(answer.availability.warned)),
        needs_ending=tuple(names.listed(answer.availability.needs_ending)),
        instead=tuple(dict.fromkeys(offer.name for offer in offers)),
        replacements=offers,
        spellings=tuple(answer.spellings),
    )


def _notes(names: Names, answer: Answer) -> Iterator[str]:
    availability = answer.availability
    if answer.import_only:
        yield f"On {span(names, answer.import_only)} it has to be imported by its full path."
    if answer.attribute_only:
        root = availability.dotted.partition(".")[0]
        where = span(names, answer.attribute_only)
        yield f"On {where} it cannot be imported, but can be written out after `import {root}`."
    if answer.others:
        yield f"You may also have meant: {', '.join(answer.others[:MOST_OTHERS])}."


def _covered(answer: Answer) -> Releases:
    return union(each.releases for each in answer.instead)


def _last(names: Names, availability: Availability) -> str:
    return names.listed(availability.present)[-1]


def _keras_span(names: Names, availability: Availability) -> str:
    """Say which versions of Keras have a name, if those decide it."""

    def keras(tf: str) -> str:
        beside = names.headers[tf].beside
        return versions.minor(beside.get("keras") or beside.get("keras-nightly", ""))

    known = list(dict.fromkeys(filter(None, map(keras, names.releases))))
    having, lacking = (
        set(map(keras, names.listed(on))) for on in (availability.present, availability.absent)
    )
    return words.releases(having, known) if having and lacking and not having & lacking else ""
