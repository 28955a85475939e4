"""What the API survey says of a name, in words.

`surveyed` is every surveyed release, oldest first, with the version of its Keras.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile

from tfrepro.record import installing
from tfrepro.record.surveys.api.answer import Answer
from tfrepro.record.surveys.api.availability import KERAS_ENDINGS, Availability
from tfrepro.record.surveys.api.description import (
    NameDescription,
    Offer,
    describe,
    keras_by_release,
)
from tfrepro.record.surveys.api.names import Names, Releases
from tfrepro.record.surveys.api.replacements import MOST_OFFERS, Reason, Replacement
from tfrepro.record.surveys.packages import words
from tfrepro.versions import ReleaseSet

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


def span(names: Names, releases: Releases) -> str:
    """Write a set of releases, as in `1.15 to 2.8, 2.13`."""
    return span_of(names.listed(releases), names.releases)


def span_of(releases: Iterable[str], surveyed: Iterable[str]) -> str:
    """Write some of the surveyed releases, as in `1.15 to 2.8, 2.13`."""
    return words.releases(releases, list(surveyed))


def headline(names: Names, availability: Availability) -> str:
    """Say in a sentence which releases have a name."""
    return headline_of(describe(names, Answer(availability, ())), names.releases)


def details(names: Names, answer: Answer) -> Iterator[str]:
    """Yield the lines that follow the headline."""
    return details_of(describe(names, answer), keras_by_release(names))


def headline_of(name: NameDescription, surveyed: Iterable[str]) -> str:
    """Say in a sentence which releases have a described name."""
    has, lacks = ("taken", "refused") if name.keyword else ("present", "absent")
    if not name.present:
        if not name.absent:
            return "Not measured."
        return f"{lacks.title()} on every release measured: {span_of(name.absent, surveyed)}."
    clauses = [
        (has, name.present - name.warns, ""),
        ("taken with a warning", name.warns - name.needs_ending, ""),
        (lacks, name.absent, ""),
        ("refused", name.needs_ending, f" {NEEDS_ENDING}"),
    ]
    written: list[str] = []
    for state, releases, condition in clauses:
        if releases:
            start = state if written else state.capitalize()
            written.append(f"{start} on {span_of(releases, surveyed)}{condition}")
    return f"{'; '.join(written)}."


def details_of(name: NameDescription, surveyed: Mapping[str, str]) -> Iterator[str]:
    """Yield the lines that follow the headline of a described name."""
    # Keras 2 and tf-keras say the same thing with small changes, so the latest two are enough.
    for text, releases in list(name.messages.items())[-2:]:
        says = "warns" if releases & (name.warns - name.needs_ending) else "says"
        yield f"On {span_of(releases, surveyed)} it {says}: {text}"
    if unsure := name.for_some_files - name.needs_ending:
        where = span_of(unsure, surveyed)
        yield f"On {where}, one kind of file took it; another kind may refuse it."
    if name.spellings:
        yield f"Did you mean {' or '.join(f'`{spelling}`' for spelling in name.spellings)}?"
    for each in name.replacements:
        advice = f"{verb(each)} {offer(each)} ({REASONS[each.reason]})"
        yield f"On {span_of(each.tf, surveyed)}, {advice}."
    if any(map(needs_tf_keras, name.replacements)):
        yield installing.tf_keras()
    yield from _missing_replacements(name, surveyed)
    if name.name.startswith("keras") and (where := _keras_versions(name, surveyed)):
        yield f"By the version of Keras: present on {where}."
    if name.not_measured and name.present:
        yield f"Not measured on {span_of(name.not_measured, surveyed)}."


def offer(replacement: Replacement | Offer) -> str:
    """Write a replacement as it would appear in code."""
    module, _, last = replacement.name.rpartition(".")
    if replacement.needs_import and last.isidentifier():
        return f"`from {module} import {last}`"
    return f"`{replacement.name}`"


def verb(replacement: Replacement | Offer) -> str:
    """Choose how firmly to advise a replacement."""
    return "use" if replacement.reason == "same" else "try"


def needs_tf_keras(replacement: Replacement | Offer) -> bool:
    """Say whether a replacement is in a package that TensorFlow does not install."""
    return replacement.name.startswith("tf_keras")


def _missing_replacements(name: NameDescription, surveyed: Mapping[str, str]) -> Iterator[str]:
    """Name the releases that have lost the name for good, and for which nothing is offered."""
    later = ReleaseSet(takewhile(lambda tf: tf not in name.present, reversed(list(surveyed))))
    lost = name.absent & later
    if not name.replacements:
        if name.present and lost and lost == later:
            yield f"No replacement was found. The last release with it is {list(name.present)[-1]}."
        elif name.present and lost:
            yield "No replacement was found."
    # A full list may have been cut short, and with it the replacement for some release.
    elif len(name.replacements) < MOST_OFFERS:
        for each in name.replacements:
            lost -= each.tf
        if lost:
            yield f"No replacement was found for {span_of(lost, surveyed)}."


def _keras_versions(name: NameDescription, surveyed: Mapping[str, str]) -> str:
    """Say which versions of Keras have a name, if the version of Keras decides that."""
    having = {surveyed[tf] for tf in name.present}
    lacking = {surveyed[tf] for tf in name.absent}
    if not having or not lacking or having & lacking:
        return ""
    return span_of(having, dict.fromkeys(filter(None, surveyed.values())))
