"""What `tfrepro api` prints."""

from collections.abc import Iterable, Iterator

from tfrepro.console import Terminal
from tfrepro.features.names.result import ApiResult
from tfrepro.record.surveys.api import words
from tfrepro.record.surveys.api.description import NameDescription

_MOST_MEANINGS = 3


def show(out: Terminal, result: ApiResult) -> None:
    """Print the answer for each name."""
    for name in result.names:
        out.say((name.name, "bold"))
        out.paragraph(words.headline_of(name, result.surveyed))
        for line in (*words.details_of(name, result.surveyed), *_notes(name, result.surveyed)):
            out.paragraph(line)


def _notes(name: NameDescription, surveyed: Iterable[str]) -> Iterator[str]:
    if name.import_only:
        where = words.span_of(name.import_only, surveyed)
        yield f"On {where} it has to be imported by its full path."
    if name.attribute_only:
        where, root = words.span_of(name.attribute_only, surveyed), name.name.partition(".")[0]
        yield f"On {where} it cannot be imported, but can be written out after `import {root}`."
    if name.other_meanings:
        yield f"You may also have meant: {', '.join(name.other_meanings[:_MOST_MEANINGS])}."
