"""What the API survey says of a name, on all releases at once.

The survey is a graph. Its nodes are modules, classes (`module:Class`) and functions, and a name is
a walk through it. A scan takes millions of steps, so inside the graph a set of releases is encoded
as a bit mask. `Names.release_set` decodes it into a `ReleaseSet`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, reduce
from operator import or_

from tfrepro import versions
from tfrepro.project.suite import Suite
from tfrepro.record.surveys.api import indexed
from tfrepro.record.surveys.api.sheet import ApiHeader, ProbeRecord
from tfrepro.record.surveys.spans import read_spans

ROOTS = ("tensorflow", "keras", "tf_keras")
Releases = int
# The node of a value that the survey does not look into.
OPAQUE = ""


@dataclass(frozen=True)
class Found:
    """A name on every release. Where it is neither present nor absent, it was not measured."""

    # What it is, and on which releases.
    nodes: Mapping[str, Releases] = field(default_factory=dict)
    absent: Releases = 0

    @cached_property
    def present(self) -> Releases:
        """The releases on which it resolves."""
        return union(self.nodes.values())

    def __or__(self, other: "Found") -> "Found":
        """Resolve as this does, or else as the other does."""
        nodes = dict(self.nodes)
        for node, releases in other.nodes.items():
            if rest := releases & ~self.present:
                nodes[node] = nodes.get(node, 0) | rest
        return Found(nodes, self.absent & other.absent)

    def without(self, releases: Releases) -> "Found":
        """Count the name as absent from some releases."""
        nodes = {node: on & ~releases for node, on in self.nodes.items() if on & ~releases}
        return Found(nodes, self.absent | releases)

    def only(self, releases: Releases) -> "Found":
        """Count the name as not measured on all other releases."""
        return Found(self.without(~releases).nodes, self.absent & releases)


def union(sets: Iterable[Releases]) -> Releases:
    """Join sets of releases."""
    return reduce(or_, sets, 0)


class Names:
    """The record of the API survey, ready to be asked."""

    def __init__(self, probes: Mapping[str, ProbeRecord]) -> None:
        self._probes = probes
        sheets = probes["names"].sheets if "names" in probes else ()
        self.headers: dict[str, ApiHeader] = {versions.column(s.tf): s for s in sheets}
        self.releases = list(self.headers)
        self.everywhere = (1 << len(self.releases)) - 1
        # Each object has its own caches, so that they are freed with it.
        for name in ("_span", "lineage", "lookup", "members", "module", "row", "within", "words"):
            setattr(self, name, cache(getattr(self, name)))

    @classmethod
    def of(cls, suite: Suite) -> "Names":
        """Open a suite's survey, laid over the bundled one."""
        return cls(indexed.probes_of(suite))

    def bits(self, releases: Iterable[str]) -> Releases:
        """Make a set of the surveyed ones among some releases."""
        return union(1 << self.releases.index(tf) for tf in releases if tf in self.headers)

    def within(self, specifier: str) -> Releases:
        """Make a set of the releases in a range. A nightly counts as the release it leads to."""
        return self.bits(r for r, h in self.headers.items() if versions.within(h.tf, specifier))

    def listed(self, releases: Releases) -> list[str]:
        """List a set of releases, oldest first."""
        return [tf for index, tf in enumerate(self.releases) if releases >> index & 1]

    def release_set(self, releases: Releases) -> versions.ReleaseSet:
        """Decode a bit mask, for an answer that leaves the survey."""
        return versions.ReleaseSet(self.listed(releases))

    def standing_for(self, tf: str) -> str | None:
        """Find the surveyed release that is this one, or else one of the same minor."""
        if tf in self.headers:
            return tf
        same = [r for r in self.releases if versions.minor(r) == versions.minor(tf)]
        return same[-1] if same else None

    def subjects(self, table: str, probe: str = "names") -> Iterable[str]:
        """List what a table has rows for."""
        return self._probes[probe].tables.get(table, {}) if probe in self._probes else ()

    def row(self, table: str, subject: str, probe: str = "names") -> dict[str, Releases]:
        """Read a row's texts, each with its releases."""
        row = self._probes[probe].tables.get(table, {}) if probe in self._probes else {}
        return {text: self._span(probe, key) for key, text in row.get(subject, {}).items()}

    def words(self, table: str, subject: str, probe: str = "names") -> dict[str, Releases]:
        """Read a row's words, each with its releases."""
        row = self.row(table, subject, probe).items()
        return {word: releases for text, releases in row for word in text.split()}

    def members(self, node: str) -> dict[str, dict[str, Releases]]:
        """List what a module or class holds itself: for each name, its nodes."""
        return self._read_members(node, self.words("members", node).items())

    def members_like(self, node: str, part: str) -> dict[str, dict[str, Releases]]:
        """List just the members whose name or target has some text in it, which is quicker."""
        row = self.row("members", node).items()
        words = ((w, on) for text, on in row if part in text for w in text.split() if part in w)
        return self._read_members(node, words)

    def modules_in(self, node: str) -> dict[str, dict[str, Releases]]:
        """List just the members that are modules."""
        row = self.row("members", node).items()
        words = ((w, on) for text, on in row for w in text.split() if ":" not in w and "=" in w)
        return self._read_members(node, words)

    def _read_members(
        self, node: str, words: Iterable[tuple[str, Releases]]
    ) -> dict[str, dict[str, Releases]]:
        found: dict[str, dict[str, Releases]] = defaultdict(dict)
        is_class = ":" in node
        for word, releases in words:
            name, _, target = word.partition("=")
            if is_class:
                target = OPAQUE if name[0] == "?" else f"{node}.{name}"
            elif target == ".":
                target = f"{node}.{name}"
            elif ":" in target:
                home, _, own_name = target.partition(":")
                target = f"{home or node}:{own_name or name}"
            if name[0] not in ".<":
                found[name.lstrip("?")][target] = releases
        return dict(found)

    def lineage(self, node: str) -> list[tuple[str, Releases]]:
        """List a node and its base classes, in the order in which a member is looked for."""
        words = self.words("members", node).items()
        bases = ((word[1:].partition(":"), on) for word, on in words if word[0] == "<")
        ordered = sorted((int(number), base, on) for (number, _, base), on in bases)
        return [(node, self.everywhere), *((base, on) for _, base, on in ordered)]

    def module(self, path: str) -> Found:
        """Resolve `import path`."""
        words, parent = self.words("imports", path), path.rpartition(".")[0]
        nodes = {word: on for word, on in words.items() if word not in ("?", "unbound")}
        if not parent:
            return Found(nodes)
        above = self.module(parent)
        measured = (above.present | above.absent) & ~self._untried(path)
        return Found(nodes, measured & ~union(nodes.values()))

    def attribute(self, owner: Found, name: str) -> Found:
        """Resolve `owner.name`, with nothing else imported. An instance's own attributes count."""
        nodes: dict[str, Releases] = defaultdict(int)
        absent = owner.absent
        for node, releases in owner.nodes.items():
            rest = releases & self.words("members", node).get(".", 0)
            set_later = 0
            for holder, on in self.lineage(node):
                for target, held in self.members(holder).get(name, {}).items():
                    if not target and ":" in holder:
                        set_later |= rest & on & held
                    elif here := rest & on & held:
                        nodes[target] |= here
                        rest &= ~here
            if ":" in node:
                seen = self.words("attributes", node, "arguments")
                if here := rest & (set_later | seen.get(name, 0)):
                    nodes[OPAQUE] |= here
                rest &= ~here & (seen.get(".", 0) | ~self._answers_any_name(node))
            # The survey does not list all of a class's special methods.
            if not (name.startswith("__") and ":" in node):
                absent |= rest
        return Found(dict(nodes), absent)

    def reach(self, owner: Found, name: str) -> Found:
        """Resolve `owner.name`, where any code may have imported it as a module before."""
        return self.attribute(owner, name) | self._submodule(owner, name, bound_only=True)

    def imported(self, path: str, name: str) -> Found:
        """Resolve `from path import name`."""
        owner = self.module(path)
        return self.attribute(owner, name) | self._submodule(owner, name)

    def lookup(self, dotted: str) -> Found:
        """Resolve a name in whichever way works: by attributes, by importing, or by both."""
        parent, _, name = dotted.rpartition(".")
        if not parent:
            return self.module(name)
        found = self.reach(self.lookup(parent), name)
        by_import = self.imported(parent, name) | self.module(dotted)
        either = found | by_import
        # An import that was not tried does not undo what the attributes showed.
        return Found(either.nodes, found.absent & ~either.present & ~self._untried(dotted))

    def by_attributes(self, dotted: str) -> Found:
        """Resolve a name after importing only its first part."""
        first, *rest = dotted.split(".")
        return reduce(self.attribute, rest, self.module(first))

    def names_in(self, owner: Found) -> set[str]:
        """List the names that a module or class has on any release."""
        holders = (holder for node in owner.nodes for holder, _ in self.lineage(node))
        return {name for holder in holders for name in self.members(holder)}

    @cached_property
    def submodules(self) -> dict[str, list[str]]:
        """The last parts of the paths that any release can import, by their parent."""
        found = defaultdict(list)
        for path in self.subjects("imports"):
            parent, _, name = path.rpartition(".")
            found[parent].append(name)
        return dict(found)

    def as_class(self, found: Found) -> Found:
        """Keep the releases on which a name is a class whose members were listed."""
        classes = (node for node in found.nodes if ":" in node)
        listed = {c: found.nodes[c] & self.words("members", c).get(".", 0) for c in classes}
        return Found({node: releases for node, releases in listed.items() if releases})

    def _submodule(self, owner: Found, name: str, bound_only: bool = False) -> Found:
        found, absent = Found(), owner.absent
        for node, releases in owner.nodes.items():
            path = f"{node.rstrip('/')}.{name}"
            words = self.words("imports", path)
            usable = releases & ~(words.get("unbound", 0) if bound_only else 0)
            nodes = self.module(path).nodes.items() if words else ()
            found |= Found({each: on & usable for each, on in nodes if on & usable})
            absent |= releases & ~self._untried(path)
        return Found(found.nodes, absent & ~found.present)

    def _untried(self, path: str) -> Releases:
        """Where a module is there, and was not imported or needed another package."""
        errors = self.row("errors", f"import {path}").items()
        needy = union(on for error, on in errors if needs_another_package(error))
        return needy | self.words("imports", path).get("?", 0)

    def _answers_any_name(self, node: str) -> Releases:
        return union(
            on & held
            for holder, on in self.lineage(node)
            for name in ("__getattr__", "__getattribute__")
            for held in self.members(holder).get(name, {}).values()
        )

    def _span(self, probe: str, key: str) -> Releases:
        return self.bits(read_spans(key, self._probes[probe].columns))


def needs_another_package(error: str) -> bool:
    """Say whether an import failed for want of something other than TensorFlow or Keras."""
    _, is_missing, module = error.partition("No module named '")
    return bool(is_missing) and not module.startswith(ROOTS)
