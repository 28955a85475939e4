"""What to write where a name or keyword is absent. Each offer is looked up before it is made."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Literal, get_args

from tfrepro.record.surveys.api import calls
from tfrepro.record.surveys.api.availability import Availability, look_up
from tfrepro.record.surveys.api.identity import same_object_on
from tfrepro.record.surveys.api.names import Found, Names, Releases, union
from tfrepro.record.surveys.api.public import KERAS_ROOTS, PublicNames, keras_tail, usual_first

# The surest first. Only `same` is known to do what the lost name did; the rest merely resolve.
# `renamed` is for a keyword, `once-same` was the same object on an earlier release, `moved` is the
# same path in another package, and `holds` is a module that has the lost one's names.
Reason = Literal[
    "same", "renamed", "once-same", "moved", "holds", "namesake", "tf-keras", "private"
]
_SURE = ("same", "renamed")
MOST_OFFERS = 4
_MOST_CONTENTS = 24
_V1_KERAS = "tensorflow.compat.v1.keras"


@dataclass(frozen=True)
class Replacement:
    """Another name, with the releases on which it resolves in place of the one asked for."""

    name: str
    reason: Reason
    releases: Releases
    # Whether it has to be imported, since attributes do not lead to it.
    needs_import: bool = False


class Replacer:
    """Derives replacements and spellings from the survey."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.public = PublicNames(names)
        self._other_paths_of = cache(lambda dotted: list(self._other_paths(dotted)))

    def instead(self, availability: Availability, wanted: Releases) -> list[Replacement]:
        """Offer as few names as cover the wanted releases, and Keras 2's own as a last resort."""
        offers = list(self._offers(availability, wanted))
        chosen: list[Replacement] = []
        # The releases with no offer yet, and those with no sure offer yet.
        uncovered = unsure = wanted
        for reason in get_args(Reason):
            alike = [offer for offer in offers if offer.reason == reason]
            # An offer that still works on the newest release comes first.
            for offer in sorted(alike, key=lambda offer: -offer.releases.bit_length()):
                is_last_resort = reason == "tf-keras" and offer is alike[0]
                if offer.releases & (unsure if is_last_resort else uncovered):
                    # A guess is not offered where something surer is.
                    releases = offer.releases if reason in _SURE else offer.releases & unsure
                    chosen.append(replace(offer, releases=releases))
                    uncovered &= ~releases
                    if reason in _SURE:
                        unsure &= ~releases
        return sorted(chosen, key=lambda offer: -offer.releases.bit_length())[:MOST_OFFERS]

    def spellings(self, dotted: str) -> list[str]:
        """List the names that are spelt nearly like one that no release has."""
        parts = dotted.split(".")
        paths = (".".join(parts[: end + 1]) for end in range(1, len(parts)))
        wrong = next((path for path in paths if not self.names.lookup(path).present), dotted)
        parent, _, last = wrong.rpartition(".")
        held = self.names.names_in(self.names.lookup(parent))
        known = {name.lower(): name for name in sorted(held, reverse=True)}
        known |= {name.lower(): name for name in self.names.submodules.get(parent, ())}
        near = get_close_matches(last.lower(), known, cutoff=0.8)
        mended = (f"{parent}.{known[name]}{dotted[len(wrong) :]}" for name in near)
        return [name for name in mended if self.names.lookup(name).present]

    def _offers(self, availability: Availability, wanted: Releases) -> Iterator[Replacement]:
        seen, contents = {availability.name}, self._contents(availability.dotted)
        for dotted, keyword, reason in self._candidates(availability):
            other = look_up(self.names, dotted, keyword)
            releases = other.present & ~other.warned & wanted
            if dotted.startswith("tf_keras"):
                reason = "private" if reason == "private" else "tf-keras"
                releases = other.present & wanted & availability.absent
            elif dotted.startswith("keras") and availability.dotted.startswith("tensorflow"):
                # Until 2.6 the standalone Keras is another library, which does not mix with it.
                releases &= self.names.within(">=2.6")
            if releases and contents:
                # A module of the right name is no use without any of the lost module's names.
                releases &= union(self.names.lookup(f"{dotted}.{n}").present for n in contents)
            if releases and other.name not in seen:
                seen.add(other.name)
                without_import = releases & self.names.by_attributes(dotted).present
                releases = without_import or releases
                if reason in ("once-same", "moved"):
                    same = releases & self._same_on(availability, dotted)
                    if same:
                        yield Replacement(other.name, "same", same, not without_import)
                    releases &= ~same
                if releases:
                    yield Replacement(other.name, reason, releases, not without_import)

    def _same_on(self, availability: Availability, other: str) -> Releases:
        """Find where another name is the lost object, or its member of the very same class."""
        head, members = self._split(availability.dotted)
        worked_on = availability.present & ~availability.warned or availability.present
        return same_object_on(self.names, head, worked_on, other.removesuffix(members))

    def _candidates(self, availability: Availability) -> Iterator[tuple[str, str | None, Reason]]:
        dotted, keyword = availability.dotted, availability.keyword
        if keyword:
            # A warning or a refusal often names the parameter that took over.
            said = set(re.findall(r"`(\w+)`", " ".join(availability.messages)))
            for other in sorted(said & calls.parameters(self.names, self.names.lookup(dotted))):
                yield dotted, other, "renamed"
        head, members = self._split(dotted)
        for other, reason in self._other_paths_of(head):
            # Where `keras.X` takes what `tf.keras.X` refuses, it is another class by accident.
            leaves_tf_keras = other.startswith("keras") and head.startswith(("tensorflow", "tf_"))
            is_other_class = other.startswith(_V1_KERAS) or leaves_tf_keras
            if not ((keyword or members) and is_other_class):
                yield other + members, keyword, reason

    def _other_paths(self, dotted: str) -> Iterator[tuple[str, Reason]]:
        found, last = self.names.lookup(dotted), dotted.rpartition(".")[2]
        paths = {path for node in found.nodes if node for path in self.public.leading_to(node)}
        same = (path for path in paths if self._was_same(dotted, path))
        for path in sorted(same, key=lambda path: _likeness(dotted, path)):
            yield path, "once-same"
        if (tail := keras_tail(dotted)) is None:
            yield dotted.replace("tensorflow", "tensorflow.compat.v1", 1), "moved"
        else:
            tail = tail.removeprefix(".src")
            yield from ((root + tail, "moved") for root in (*KERAS_ROOTS, _V1_KERAS))
            yield from ((f"{root}.src{tail}", "private") for root in KERAS_ROOTS[1:] if tail)
        contents = self._contents(dotted)
        homes = Counter(
            path.rpartition(".")[0]
            for name in contents
            for path in self.public.ending_in(name)
            if "raw_ops" not in path and self._was_same(f"{dotted}.{name}", path)
        )
        for home in sorted(homes, key=lambda home: _likeness(dotted, home)[3:]):
            is_near_the_best = 3 * homes[home] >= 2 * max(homes.values())
            has_a_quarter = 4 * homes[home] >= len(contents)
            if is_near_the_best and has_a_quarter:
                yield home, "holds"
        for path in sorted(self.public.ending_in(last), key=lambda path: _likeness(dotted, path)):
            if self._is_alike(dotted, found, path):
                yield path, "namesake"

    def _contents(self, dotted: str) -> list[str]:
        """List the first of the classes and functions that a module has, if it is a module."""
        defined, imported = set(), set()
        for module in self.names.lookup(dotted).nodes:
            if ":" in module:
                continue
            for name, nodes in self.names.members(module).items():
                for node in nodes:
                    home, is_code, _ = node.partition(":")
                    if name[0] == "_" or not is_code or ("keras" in node) != ("keras" in module):
                        continue
                    if f"{home}.".startswith(f"{module}."):
                        defined.add(name)
                    else:
                        imported.add(name)
        # What a module only imports counts if the module defines nothing itself.
        return sorted(defined or imported)[:_MOST_CONTENTS]

    def _was_same(self, dotted: str, other: str) -> bool:
        """Say whether two names are one object on the last release that has both."""
        ours, theirs = self.names.lookup(dotted), self.names.lookup(other)
        same = union(on & theirs.nodes.get(node, 0) for node, on in ours.nodes.items() if node)
        last = (ours.present & theirs.present & ~union(self._raising(ours))).bit_length()
        return same.bit_length() >= max(last, 1)

    def _raising(self, found: Found) -> Iterable[Releases]:
        return calls.withdrawn(self.names, found).values()

    def _is_alike(self, dotted: str, found: Found, path: str) -> bool:
        """Say whether two objects with the same name are likely to do the same job."""
        other, last = self.names.lookup(path), path.rpartition(".")[2]
        if "raw_ops" in path or (keras_tail(dotted) is None) != (keras_tail(path) is None):
            return False
        if not any(":" in node for node in other.nodes):
            return False
        ours, theirs = (calls.parameters(self.names, each) - {"name"} for each in (found, other))
        if ours and theirs and not last[0].isupper():
            return 2 * len(ours & theirs) >= len(ours | theirs)
        # With nothing to compare, only a name too particular to be shared by chance will do.
        return last[0].isupper() or "_" in last

    def _split(self, dotted: str) -> tuple[str, str]:
        """Split a name after its class, if it is a member of one."""
        parent = dotted.rpartition(".")[0]
        is_member = parent and self.names.as_class(self.names.lookup(parent)).present
        return (parent, dotted[len(parent) :]) if is_member else (dotted, "")


@lru_cache(maxsize=1)
def replacer_of(names: Names) -> Replacer:
    """Get a replacer that has kept what it found for earlier questions about the same survey."""
    return Replacer(names)


def _likeness(asked: str, path: str) -> tuple[object, ...]:
    """Make a key that prefers the package and the last part that were asked for."""
    ours, theirs = asked.split("."), path.split(".")
    is_odd = "raw_ops" in theirs, "compat" in theirs
    return (*is_odd, ours[-1] != theirs[-1], ours[0] != theirs[0], usual_first(path))
