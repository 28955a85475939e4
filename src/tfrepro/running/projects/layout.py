"""Where a project's built files go, so that it is imported as after `pip install -e`. Pure."""

from collections.abc import Mapping
from typing import NamedTuple


class Layout(NamedTuple):
    """How a trial comes to import the project."""

    # The folders of the tree to import from, beside its root.
    sources: list[str]
    # What the build made for those folders, such as a version file or a compiled module.
    generated: dict[str, bytes]
    # The rest of the wheel, such as its metadata and its programs.
    apart: dict[str, bytes]


def lay_out(
    tree: Mapping[str, bytes], wheel: Mapping[str, bytes] | None, *, in_place: bool
) -> Layout:
    """Import from the tree what the wheel has taken from it, or pytest would find two of each."""
    if wheel is None:
        return Layout(["src"] * ("src/" in tree), {}, {})
    modules = [name for name in wheel if name.endswith(".py")]
    prefixes = ["", *sorted(name for name in tree if name.endswith("/") and name.count("/") <= 2)]
    prefixes = [prefix for prefix in prefixes if not prefix.startswith(("build/", "."))]
    prefix = max(prefixes, key=lambda prefix: sum(prefix + name in tree for name in modules))
    packages = {name.partition("/")[0] for name in modules if prefix + name in tree}
    ours = {name for name in wheel if name.partition("/")[0] in packages}
    generated = {prefix + name: wheel[name] for name in sorted(ours) if prefix + name not in tree}
    if in_place and generated:
        # They may not be written into the user's folder.
        return Layout([], {}, dict(wheel))
    apart = {name: data for name, data in wheel.items() if name not in ours}
    return Layout([prefix] * bool(prefix), generated, apart)
