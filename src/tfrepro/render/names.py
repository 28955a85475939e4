"""What the API survey says of a name, in words and as an object."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import and_

from tfrepro import versions
from tfrepro.answers.names.answer import Answer
from tfrepro.answers.names.replacements import MOST, Reason, Replacement
from tfrepro.answers.names.standing import Standing
from tfrepro.formats import Model
from tfrepro.render import packages
from tfrepro.render.console import Terminal
from tfrepro.results.surveys.names import Names, Releases, union

REASONS: dict[Reason, str] = {
    "same": "the same object under another name",
    "renamed": "named by the message; check that it takes the same values",
    "moved": "the same path",
    "holds": "it has names that were there",
    "namesake": "the same name; check that it does the same",
    "tf-keras": "Keras 2; install tf-keras, and use it throughout",
    "private": "private, so it may move again",
}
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
    replacements: tuple[Offer, ...]
    spellings: tuple[str, ...]


class ApiResult(NameResult):
    """The result of `api`: for a line with several names, all of them together, and then each."""

    names: tuple[NameResult, ...]


def span(names: Names, releases: Releases) -> str:
    """Write a set of releases, as in `1.15 to 2.8, 2.13`."""
    return packages.releases(names.listed(releases), names.releases)


def headline(names: Names, standing: Standing) -> str:
    """Say in a sentence where a name is."""
    has, lacks = ("taken", "refused") if standing.keyword else ("present", "absent")
    if not standing.present:
        where = span(names, standing.absent)
        return f"{lacks.title()} on every release measured: {where}." if where else "Not measured."
    states = {
        has: standing.present & ~standing.warned,
        "taken with a warning": standing.warned,
        lacks: standing.absent,
    }
    text = "; ".join(f"{state} on {span(names, on)}" for state, on in states.items() if on)
    return f"{text.capitalize()}."


def offer(replacement: Replacement) -> str:
    """Write a replacement as it would stand in code."""
    module, _, last = replacement.name.rpartition(".")
    is_importable = replacement.needs_import and last.isidentifier()
    return f"`from {module} import {last}`" if is_importable else f"`{replacement.name}`"


def details(names: Names, answer: Answer) -> Iterator[str]:
    """Yield the lines that follow the headline."""
    standing = answer.standing
    # Keras 2 and tf-keras say the same thing with small changes, so the latest will do.
    latest = sorted(standing.messages.items(), key=lambda pair: pair[1].bit_length())[-2:]
    for text, releases in latest:
        verb = "warns" if releases & standing.warned else "says"
        yield f"On {span(names, releases)} it {verb}: {text}"
    if answer.spellings:
        yield f"Did you mean {' or '.join(f'`{name}`' for name in answer.spellings)}?"
    for each in answer.instead:
        yield f"On {span(names, each.releases)}, use {offer(each)} ({REASONS[each.reason]})."
    later = names.everywhere & -1 << standing.present.bit_length()
    if standing.present and standing.absent & later and not answer.instead:
        last = f" The last release with it is {_last(names, standing)}."
        yield f"No replacement was found.{last * (not later & ~standing.absent)}"
    elif 0 < len(answer.instead) < MOST and (left := standing.absent & later & ~_covered(answer)):
        yield f"No replacement was found for {span(names, left)}."
    if standing.dotted.startswith("keras") and (where := _keras_span(names, standing)):
        yield f"By the version of Keras: present on {where}."
    unknown = names.everywhere & ~standing.present & ~standing.absent & ~standing.out_of_reach
    if unknown and standing.present:
        yield f"Not measured on {span(names, unknown)}."


def show(out: Terminal, names: Names, answers: Sequence[Answer]) -> None:
    """Print each answer."""
    for answer in answers:
        standing = answer.standing
        out.say((standing.name, "bold"))
        for line in (headline(names, standing), *details(names, answer), *_notes(names, answer)):
            out.paragraph(line)


def as_object(names: Names, answers: Sequence[Answer]) -> ApiResult:
    """Describe the answers."""
    each = tuple(_as_object(names, answer) for answer in answers)
    standings = [answer.standing for answer in answers]
    return ApiResult(
        name=", ".join(result.name for result in each),
        present=tuple(names.listed(reduce(and_, (s.present for s in standings)))),
        absent=tuple(names.listed(union(s.absent for s in standings))),
        warns=tuple(names.listed(union(s.warned for s in standings))),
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
        name=answer.standing.name,
        present=tuple(names.listed(answer.standing.present)),
        absent=tuple(names.listed(answer.standing.absent)),
        warns=tuple(names.listed(answer.standing.warned)),
        instead=tuple(offer.name for offer in offers),
        replacements=offers,
        spellings=tuple(answer.spellings),
    )


def _notes(names: Names, answer: Answer) -> Iterator[str]:
    standing = answer.standing
    if answer.import_only:
        yield f"On {span(names, answer.import_only)} it has to be imported by its full path."
    if answer.attribute_only:
        root = standing.dotted.partition(".")[0]
        where = span(names, answer.attribute_only)
        yield f"On {where} it cannot be imported, but can be written out after `import {root}`."
    if answer.others:
        yield f"You may also have meant: {', '.join(answer.others[:MOST_OTHERS])}."


def _covered(answer: Answer) -> Releases:
    return union(each.releases for each in answer.instead)


def _last(names: Names, standing: Standing) -> str:
    return names.listed(standing.present)[-1]


def _keras_span(names: Names, standing: Standing) -> str:
    """Say which versions of Keras have a name, if those decide it."""

    def keras(tf: str) -> str:
        beside = names.headers[tf].beside
        return versions.minor(beside.get("keras") or beside.get("keras-nightly", ""))

    known = list(dict.fromkeys(filter(None, map(keras, names.releases))))
    having, lacking = (
        set(map(keras, names.listed(on))) for on in (standing.present, standing.absent)
    )
    return packages.releases(having, known) if having and lacking and not having & lacking else ""
