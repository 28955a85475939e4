"""The public names that one release has and another lacks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tfrepro.record.surveys.api.names import Names, Releases
from tfrepro.record.surveys.api.public import PublicNames


@dataclass(frozen=True)
class NameChanges:
    """What an upgrade removes and adds, by full name."""

    removed: list[str]
    added: list[str]


def presence(names: Names) -> dict[str, Releases]:
    """List each public name of `tensorflow` and `keras`, with the releases that have it."""
    public = PublicNames(names)
    found: dict[str, Releases] = defaultdict(int)
    exported = names.within(">=2.13")
    for path in public.modules:
        for name, _, releases in () if path.startswith("tf_keras") else public.held(path):
            # Until 2.13 the standalone Keras also shows whatever it has imported.
            if path.startswith("keras") and not releases & exported:
                releases &= found.get(f"tensorflow.{path}.{name}", 0)
            if releases:
                found[f"{path}.{name}"] |= releases
    # One that is left out above, or that must be imported, is still there.
    everywhere = names.everywhere
    return {n: on if on == everywhere else names.lookup(n).present for n, on in found.items()}


def compare_names(
    names: Names, old: str, new: str, known: Mapping[str, Releases] | None = None
) -> NameChanges | None:
    """Compare two releases, unless one was not surveyed. `known` saves calling `presence`."""
    before, after = names.bits([old]), names.bits([new])
    if not (before and after):
        return None
    found = sorted((presence(names) if known is None else known).items())
    removed = [name for name, on in found if on & before and not on & after]
    return NameChanges(removed, [name for name, on in found if on & after and not on & before])


def by_module(changed: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Group names by their module, leaving out what is inside another of them."""
    whole = set(changed)
    groups = defaultdict(list)
    for name in changed:
        module, _, last = name.rpartition(".")
        if module not in whole:
            groups[module].append(last)
    # TensorFlow's own first, from the top down.
    for module in sorted(groups, key=lambda m: ("compat" in m, m[0] != "t", m.count("."), m)):
        yield module, groups[module]
