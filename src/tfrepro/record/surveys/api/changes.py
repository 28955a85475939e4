"""The public names that one release has and another lacks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tfrepro.formats import Model
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.risks import UpgradeRisk
from tfrepro.record.surveys.api.sheet import ApiSheet
from tfrepro.versions import ReleaseSet

if TYPE_CHECKING:
    from tfrepro.record.surveys.api.names import Names, Releases

_MOST_MODULES = 3


class ComparedNames(Model):
    """The public names that an upgrade removes and adds."""

    removed: tuple[str, ...]
    added: tuple[str, ...]


@dataclass(frozen=True)
class NameGroups:
    """The public names of `tensorflow` and `keras`, grouped by the releases that have them."""

    surveyed: ReleaseSet
    groups: list[tuple[ReleaseSet, list[str]]]


def name_groups(record: Record) -> NameGroups:
    """Get the public names from the index."""
    return record.index_of(ApiSheet.survey).get("public names", _group_names, NameGroups)


def compare_names(record: Record, old: str, new: str) -> ComparedNames | None:
    """Compare two releases. Returns None if one of them was not surveyed."""
    public = name_groups(record)
    if old not in public.surveyed or new not in public.surveyed:
        return None
    removed, added = [], []
    for releases, names in public.groups:
        if old in releases and new not in releases:
            removed += names
        elif new in releases and old not in releases:
            added += names
    return ComparedNames(removed=tuple(sorted(removed)), added=tuple(sorted(added)))


def risk_of_removing(removed: Sequence[str]) -> UpgradeRisk:
    """Count the removed names, and name the modules that lose the most."""
    # The names under `keras` and `compat` mostly repeat these.
    usual = [name for name in removed if name.startswith("tensorflow.") and ".compat." not in name]
    modules = Counter(name.rpartition(".")[0] for name in usual or removed)
    largest = ", ".join(f"{name} ({number})" for name, number in modules.most_common(_MOST_MODULES))
    where = "The largest losses are in" if len(modules) > 1 else "See"
    return UpgradeRisk(
        severity="work",
        kind="api",
        subject="Public names",
        summary=f"{len(removed):,} removed. {where} {largest}.",
        link="#names",
    )


def _group_names(suite: Suite) -> NameGroups:
    names = Record(suite).names
    groups = defaultdict(list)
    if names.releases:
        for name, releases in sorted(_presence(names).items()):
            if releases:
                groups[releases].append(name)
    return NameGroups(
        ReleaseSet(names.releases),
        [(names.release_set(releases), held) for releases, held in groups.items()],
    )


def _presence(names: "Names") -> dict[str, "Releases"]:
    """List each public name with the releases that have it."""
    from tfrepro.record.surveys.api.public import PublicNames  # Only building the index needs it.

    public = PublicNames(names)
    found: dict[str, Releases] = defaultdict(int)
    hiding_imports = names.within(">=2.13")
    for path in public.modules:
        if path.startswith("tf_keras"):
            continue
        for name, _, releases in public.held(path):
            # Until 2.13 the standalone Keras also shows whatever it has imported.
            if path.startswith("keras") and not releases & hiding_imports:
                releases &= found.get(f"tensorflow.{path}.{name}", 0)
            if releases:
                found[f"{path}.{name}"] |= releases
    # A name that was left out above, or that must be imported, is still there.
    for name, releases in found.items():
        if releases != names.everywhere:
            found[name] = names.lookup(name).present
    return found
