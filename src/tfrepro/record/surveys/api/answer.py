"""A name's availability, together with what to write where it is absent."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from tfrepro.record.surveys.api import calls
from tfrepro.record.surveys.api.availability import Availability, of_name
from tfrepro.record.surveys.api.names import Releases
from tfrepro.record.surveys.api.replacements import Replacement, Replacer


@dataclass(frozen=True)
class Answer:
    """Where one name exists, and what to write where it does not."""

    availability: Availability
    instead: Sequence[Replacement]
    # For a name that no release has: the names that are spelt nearly like it.
    spellings: Sequence[str] = ()
    # For a short name such as `Dense`: what else it could have meant.
    other_meanings: Sequence[str] = ()
    # Where the name works only after it is imported by its full path.
    import_only: Releases = 0
    # Where attributes lead to the name, and no import does.
    attribute_only: Releases = 0


def explain(
    replacer: Replacer, availability: Availability, wanted: Releases | None = None
) -> Answer:
    """Find what to write in a name's place, on the `wanted` releases or wherever it is needed."""
    names = replacer.names
    instead = replacer.instead(availability, wanted or availability.absent | availability.warned)
    # Where the name is absent though attributes lead to it, only the import fails.
    by_attributes = names.by_attributes(availability.dotted)
    usable = of_name(names, availability.dotted, by_attributes).present
    attribute_only = 0 if availability.keyword else availability.absent & usable
    if availability.present or attribute_only:
        return Answer(availability, instead, attribute_only=attribute_only)
    if not availability.keyword:
        return Answer(availability, instead, replacer.spellings(availability.dotted))
    declared = calls.parameters(names, names.lookup(availability.dotted))
    near = get_close_matches(availability.keyword, sorted(declared), cutoff=0.8)
    return Answer(availability, instead, [f"{availability.dotted}({each})" for each in near])
