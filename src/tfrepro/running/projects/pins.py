"""Which of a project's version bounds can stay on a release. Pure."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from tfrepro import versions
from tfrepro.record.surveys.packages.pairs import Measured, Pairing


def exact_versions(constraints: Iterable[Requirement]) -> dict[str, str]:
    """Find the constraints that pin one version. Where a lock has two, the higher one is taken."""
    found: dict[str, Version] = {}
    for constraint in constraints:
        bounds = list(constraint.specifier)
        if len(bounds) == 1 and bounds[0].operator == "==" and "*" not in bounds[0].version:
            version = Version(bounds[0].version)
            found[constraint.name] = max(version, found.get(constraint.name, version))
    return {name: str(version) for name, version in found.items()}


def not_kept(preferred: Mapping[str, str], installed: Mapping[str, str]) -> list[str]:
    """List the packages that are installed at another version than the preferred one."""
    present = (name for name in preferred if name in installed)
    return [name for name in present if Version(installed[name]) != Version(preferred[name])]


def is_pinned_to_minor(requirement: Requirement, minor: str) -> bool:
    """Say whether a requirement holds its package to one minor version, as `==2.12.*` does."""
    exact = (bound for bound in requirement.specifier if bound.operator in ("==", "~="))
    return any(versions.minor(bound.version) == minor for bound in exact)


def is_seen_to_fail(bounds: SpecifierSet, measured: Measured) -> bool:
    """Say whether the survey saw a version work, but none that the bounds allow."""
    if not measured.usable:
        return False
    known = (*(pairing.version for pairing in measured.pairings), *measured.sheet.not_run)
    allowed = [Version(version) for version in known if version in bounds]
    if not allowed:
        # The survey has no such version, so the ones that the bounds name are looked up instead.
        for bound in bounds:
            with suppress(InvalidVersion):
                allowed.append(Version(bound.version.removesuffix(".*")))
    # On Keras 3, one version may lose only its layers, and another not even import.
    best_imports = measured.usable[0].imports
    good = [pairing for pairing in measured.usable if pairing.imports or not best_imports]
    for version in allowed:
        if any(pairing in good for pairing in _nearest(version, measured)):
            return False
    return bool(allowed)


def _nearest(version: Version, measured: Measured) -> list[Pairing]:
    """Find the versions tried of the same minor, or else the nearest on each side."""
    tried = measured.pairings
    same = [p for p in tried if versions.minor(p.version) == versions.minor(str(version))]
    below = [p for p in tried if Version(p.version) < version]
    return same or [*below[-1:], *tried[len(below) : len(below) + 1]]


def ceilings(packages: Mapping[str, Measured]) -> list[str]:
    """Bound TensorFlow's own packages below the first later version that was seen to fail."""
    found = []
    for name, measured in packages.items():
        if (held := measured.sheet.held) and not measured.sheet.add_on:
            failing = (p.version for p in measured.pairings if p.state == "fails")
            later = (v for v in failing if Version(versions.minor(v)) > Version(held))
            if first_failing := next(later, None):
                found.append(f"{name}<{versions.minor(first_failing)}")
    return found


def hold(names: Sequence[str], conflict: Callable[[Sequence[str]], str | None]) -> dict[str, str]:
    """Keep as many bounds as can hold together, the earlier first. Give the others' conflicts.

    `conflict` says why some bounds cannot hold together, or None if they can. With no bounds,
    it must be None.
    """
    held: list[str] = []
    given_up = {}
    waiting = [names] if names else []
    while waiting:
        group = waiting.pop()
        if (reason := conflict([*held, *group])) is None:
            held += group
        elif len(group) == 1:
            given_up[group[0]] = reason
        else:
            waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
    return given_up
