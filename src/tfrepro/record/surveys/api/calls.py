"""What the API survey says of a call: whether it only raises, and which keywords it takes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from tfrepro.record.surveys.api.names import Found, Names, Releases, union

# What a release says, and which releases say it.
Messages = dict[str, Releases]


@dataclass(frozen=True)
class Keyword:
    """A keyword of a call. Where it is neither taken nor refused, it was not measured."""

    taken: Releases = 0
    refused: Releases = 0
    # Among those that take it.
    warned: Releases = 0
    messages: Messages = field(default_factory=dict)
    # Where it was tried with several kinds of file, and counts as taken if one of them took it.
    for_some_files: Releases = 0


def withdrawn(names: Names, found: Found) -> Messages:
    """Find where a function or class exists only to raise."""
    messages: Messages = defaultdict(int)
    for _, function, releases in _functions(names, found):
        for text, on in names.row("errors", f"{function}()").items():
            if on & releases:
                messages[text] |= on & releases
    return dict(messages)


def refusals(names: Names, owner: Found, name: str) -> Messages:
    """Find what a lazy module says of a name that it does not have."""
    absent = names.attribute(owner, name).absent
    return {
        text.replace("*", name): on & releases & absent
        for node, releases in owner.nodes.items()
        for text, on in names.row("errors", f"{node}.*").items()
        if on & releases & absent
    }


def keyword(names: Names, found: Found, name: str) -> Keyword:
    """Judge a keyword by the signature, or where that has `**kwargs`, by what a real call did."""
    taken = refused = warned = for_some_files = 0
    messages: Messages = defaultdict(int)
    for node, function, releases in _functions(names, found):
        declared = names.words("parameters", function)
        tried = names.words("arguments", node, "arguments")
        is_closed = declared.get(".", 0) & ~declared.get("**", 0) & ~_made_elsewhere(names, node)
        warned |= releases & tried.get(f"{name}=warns", 0)
        taken |= releases & (declared.get(name, 0) | tried.get(f"{name}=takes", 0) | warned)
        refused |= releases & (is_closed | tried.get(f"{name}=refuses", 0)) & ~taken
        for_some_files |= releases & taken & declared.get("filepath", 0) & ~declared.get(name, 0)
        for text, on in names.row("errors", f"{node}({name})", "arguments").items():
            if on & releases:
                messages[text] |= on & releases
    return Keyword(taken, refused, warned, dict(messages), for_some_files)


def parameters(names: Names, found: Found) -> set[str]:
    """List the parameters that a function or class declares on any release."""
    return {
        word
        for _, function, releases in _functions(names, found)
        for word, on in names.words("parameters", function).items()
        if on & releases and word.isidentifier()
    }


def _functions(names: Names, found: Found) -> Iterator[tuple[str, str, Releases]]:
    """Yield each node of a name with the function that a call of it runs, and the releases."""
    classes = names.as_class(found)
    for node, releases in found.without(classes.present).nodes.items():
        yield node, node, releases
    for node, releases in classes.nodes.items():
        for function, on in names.attribute(Found({node: releases}), "__init__").nodes.items():
            yield node, function, on


def _made_elsewhere(names: Names, node: str) -> Releases:
    """Where `__new__` or a metaclass sees the arguments first, so `__init__` need not decide."""
    return union(
        on & names.words("members", holder).get("__new__", 0) for holder, on in names.lineage(node)
    )
