"""What `tfrepro api` prints."""

from collections.abc import Iterable, Iterator, Sequence

from tfrepro.console import Terminal, count
from tfrepro.features.names.result import ApiResult, NameChange
from tfrepro.record.surveys.api import words
from tfrepro.record.surveys.api.description import NameDescription
from tfrepro.record.surveys.behaviour.sentences import sentence

_MOST_MEANINGS = 3
_MOST_CHANGES = 4


def show(out: Terminal, result: ApiResult, *, everything: bool = False) -> None:
    """Print the answer for each name."""
    for name in result.names:
        out.say((name.name, "bold"))
        out.paragraph(words.headline_of(name, result.surveyed))
        for line in (*words.details_of(name, result.surveyed), *_notes(name, result.surveyed)):
            out.paragraph(line)
        changes = [change for change in result.behaviour if change.name == name.name]
        if changes:
            _show_changes(out, changes, everything=everything)


def _show_changes(out: Terminal, changes: Sequence[NameChange], *, everything: bool) -> None:
    shown = changes if everything else changes[:_MOST_CHANGES]
    out.say("  ", (f"{count(len(changes), 'change')} of behaviour:", "bold"))
    for change in shown:
        what = sentence(change.title, change.aspect, change.before, change.after)
        out.paragraph(f"{what}.", indent="    ")
        out.paragraph(f"From {change.arrives_with}; {_fate(change)}.", indent="      ")
    if len(shown) < len(changes):
        out.paragraph(f"--behaviour lists the other {len(changes) - len(shown)}.")


def _fate(change: NameChange) -> str:
    if change.still_holds:
        return "still holds"
    if change.is_taken_back:
        return f"taken back in {change.ends_with}"
    return f"changes again in {change.ends_with}"


def _notes(name: NameDescription, surveyed: Iterable[str]) -> Iterator[str]:
    if name.import_only:
        where = words.span_of(name.import_only, surveyed)
        yield f"On {where} it has to be imported by its full path."
    if name.attribute_only:
        where, root = words.span_of(name.attribute_only, surveyed), name.name.partition(".")[0]
        yield f"On {where} it cannot be imported, but can be written out after `import {root}`."
    if name.other_meanings:
        yield f"You may also have meant: {', '.join(name.other_meanings[:_MOST_MEANINGS])}."
