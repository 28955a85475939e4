"""The errors that Python gives for a lost name.

The API survey has the real name of each module, such as `tensorflow._api.v2.image` for `tf.image`.
Python's messages follow from that. Where a library raises a message of its own, the survey has it.
"""

from collections import defaultdict
from collections.abc import Iterator

from tfrepro.record.surveys.api import words
from tfrepro.record.surveys.api.availability import look_up
from tfrepro.record.surveys.api.names import Names, Releases, union
from tfrepro.site.rules import ErrorText


def errors_for(names: Names, dotted: str, wanted: Releases) -> list[ErrorText]:
    """List what the wanted releases say of a name that they lack, the newest release's first."""
    found: dict[str, Releases] = defaultdict(int)
    for text, releases in _errors(names, dotted, wanted):
        if releases:
            found[text] |= releases
    newest_first = sorted(found.items(), key=lambda pair: -pair[1].bit_length())
    return [ErrorText(text, words.span(names, releases)) for text, releases in newest_first]


def _errors(names: Names, dotted: str, wanted: Releases) -> Iterator[tuple[str, Releases]]:
    parent, _, last = dotted.rpartition(".")
    if not parent:
        return
    availability, owner = look_up(names, dotted), names.lookup(parent)
    lacking = availability.absent & wanted
    for text, releases in availability.messages.items():
        yield text, releases & lacking
    # Python stops at the first part that is missing.
    if lacking & owner.absent:
        yield from _errors(names, parent, lacking & owner.absent)

    plain = lacking & ~union(availability.messages.values())
    if names.as_class(owner).present:
        yield _of_a_member(names, parent, last, plain & owner.present)
        return
    for module, releases in names.by_attributes(parent).nodes.items():
        if module:
            text = f"AttributeError: module '{module.rstrip('/')}' has no attribute '{last}'"
            yield text, releases & plain
    imported = names.module(parent)
    if names.module(dotted).present:
        yield f"ModuleNotFoundError: No module named '{dotted}'", imported.present & lacking
    for module, releases in imported.nodes.items():
        text = f"ImportError: cannot import name '{last}' from '{module.rstrip('/')}'"
        yield text, releases & plain


def _of_a_member(names: Names, owner: str, member: str, lacking: Releases) -> tuple[str, Releases]:
    module, _, name = owner.rpartition(".")
    # Python names the object's own class, and hardly any model's is `Model` itself.
    if name == "Model":
        name = "Sequential"
        lacking &= names.lookup(f"{module}.{name}.{member}").absent
    return f"AttributeError: '{name}' object has no attribute '{member}'", lacking
