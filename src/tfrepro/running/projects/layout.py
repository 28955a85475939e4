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
    """Split a wheel into what is imported from the project's tree, and the rest.

    The modules that the wheel has taken from the tree are imported from there. With a second copy
    of them, pytest would refuse to collect the tests that lie among them.
    """
    if wheel is None:
        return Layout(["src"] if "src/" in tree else [], {}, {})
    modules = [name for name in wheel if name.endswith(".py")]
    source_folder = _source_folder(tree, modules)
    packages = {name.partition("/")[0] for name in modules if source_folder + name in tree}
    generated, apart = {}, {}
    for name in sorted(wheel):
        if name.partition("/")[0] not in packages:
            apart[name] = wheel[name]
        elif source_folder + name not in tree:
            generated[source_folder + name] = wheel[name]
    if in_place and generated:
        # Generated files may not be written into the user's folder, so the wheel is used whole.
        return Layout([], {}, dict(wheel))
    return Layout([source_folder] if source_folder else [], generated, apart)


def _source_folder(tree: Mapping[str, bytes], modules: list[str]) -> str:
    """Find the folder, such as `src/` or the root, that holds most of the wheel's modules."""
    candidates = [""]
    for name in sorted(tree):
        if name.endswith("/") and name.count("/") <= 2 and not name.startswith(("build/", ".")):
            candidates.append(name)
    return max(candidates, key=lambda folder: sum(folder + name in tree for name in modules))
