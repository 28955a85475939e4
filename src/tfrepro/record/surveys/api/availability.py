"""Where a name, or a keyword of a call, can be used."""

from dataclasses import dataclass, field

from tfrepro.record.surveys.api import calls
from tfrepro.record.surveys.api.calls import Messages
from tfrepro.record.surveys.api.names import Found, Names, Releases, union

# Keras 3 chooses a format by these endings alone. With such a path it only warns of `save_format`.
# With any other path, such as a SavedModel's folder, it raises.
KERAS_ENDINGS = (".keras", ".h5", ".hdf5")


@dataclass(frozen=True)
class Availability:
    """A name on every release. Where it is neither present nor absent, it was not measured."""

    dotted: str
    keyword: str | None
    present: Releases
    absent: Releases
    # Among the releases that have it, those that warn of it.
    warned: Releases = 0
    # The warnings and errors that it gives.
    messages: Messages = field(default_factory=dict)
    # Where the question does not arise, because the function or the parent module is absent.
    out_of_reach: Releases = 0
    # Where a keyword is known to be taken only with at least one kind of file.
    for_some_files: Releases = 0
    # Among those, where it is refused unless the path has one of `KERAS_ENDINGS`.
    needs_ending: Releases = 0

    @property
    def name(self) -> str:
        """The name, followed by its keyword in brackets."""
        return f"{self.dotted}({self.keyword})" if self.keyword else self.dotted

    @property
    def not_measured(self) -> Releases:
        """The releases of which nothing is known, which include all that were never surveyed."""
        return ~(self.present | self.absent | self.out_of_reach)


def of_name(names: Names, dotted: str, found: Found, *, is_called: bool = True) -> Availability:
    """Judge a name. If it is called, one that exists only to raise counts as absent."""
    raising = calls.withdrawn(names, found) if is_called else {}
    usable = found.without(union(raising.values()))
    parent, _, last = dotted.rpartition(".")
    refusals = calls.refusals(names, names.lookup(parent), last) if parent else {}
    messages = {}
    for text, releases in refusals.items():
        if releases & usable.absent:
            messages[text] = releases & usable.absent
    return Availability(dotted, None, usable.present, usable.absent, messages=messages | raising)


def of_keyword(names: Names, dotted: str, found: Found, keyword: str) -> Availability:
    """Judge a keyword, on the releases that have what it is passed to."""
    callee = of_name(names, dotted, found)
    seen = calls.keyword(names, found.only(callee.present), keyword)
    return Availability(
        dotted,
        keyword,
        seen.taken,
        seen.refused,
        seen.warned,
        seen.messages,
        callee.absent,
        for_some_files=seen.for_some_files,
        needs_ending=seen.for_some_files & seen.warned & names.within(">=2.16"),
    )


def look_up(names: Names, dotted: str, keyword: str | None = None) -> Availability:
    """Judge a name, or its keyword, whichever way it has to be imported."""
    found = names.lookup(dotted)
    return of_keyword(names, dotted, found, keyword) if keyword else of_name(names, dotted, found)
