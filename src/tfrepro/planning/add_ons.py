"""Giving a script's add-ons the versions, and the TensorFlow wheel, that were seen to work."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from tfrepro import versions
from tfrepro.formats import package_name
from tfrepro.planning.spec import EnvironmentSpec


@dataclass(frozen=True)
class Fit:
    """One version of an add-on that can be installed beside a release, and how it did there."""

    package: str
    version: str
    works: bool
    pythons: tuple[str, ...]
    needs: tuple[str, ...] = ()
    needs_keras_2: bool = False
    needs_full_wheel: bool = False
    # Whether the release's own environment holds this version already.
    is_held: bool = False


# Given a release and a package, its fits, best first. There are none unless it is an add-on.
Fits = Callable[[str, str], Sequence[Fit]]


@dataclass(frozen=True)
class Choice:
    """What the survey says of one add-on that a cell asks for."""

    package: str
    # The version to install, or None where the requirements allow none that was tried.
    fit: Fit | None
    # All that were tried on this Python, best first.
    known: tuple[Fit, ...]


def choose(spec: EnvironmentSpec, wanted: Iterable[str], fits: Fits) -> tuple[Choice, ...]:
    """Pick a version for each add-on among the requirements, within the bounds that they give."""
    bounds: dict[str, SpecifierSet] = defaultdict(SpecifierSet)
    for requirement in map(Requirement, wanted):
        if not requirement.marker:
            bounds[package_name(requirement.name)] &= requirement.specifier
    python = versions.minor(spec.python)
    choices = []
    for name, allowed in bounds.items():
        tried = tuple(fit for fit in fits(spec.release.tf, name) if python in fit.pythons)
        best_allowed = next((fit for fit in tried if fit.version in allowed), None)
        if tried:
            choices.append(Choice(name, best_allowed, tried))
    return tuple(choices)


def apply(spec: EnvironmentSpec, choices: Sequence[Choice]) -> EnvironmentSpec:
    """Add the chosen versions to an environment, with what they need beside them."""
    named = {package_name(r): Requirement(r) for r in (*spec.extras, *spec.forced)}
    chosen = [choice.fit for choice in choices if choice.fit]
    needs = {need for fit in chosen for need in fit.needs if package_name(need) not in named}
    pins = []
    for fit in (fit for fit in chosen if not fit.is_held):
        pin = named.get(fit.package, Requirement(fit.package))
        pin.specifier = SpecifierSet(f"=={fit.version}")
        pins.append(str(pin))
    if spec.build == "cpu" and any(map(_needs_full_wheel, choices)):
        spec = replace(spec, build="full")
    return replace(spec, extras=tuple(sorted({*spec.extras, *needs}))).forcing(tuple(pins))


def _needs_full_wheel(choice: Choice) -> bool:
    if choice.fit:
        return choice.fit.needs_full_wheel
    # A version that was not tried gets the full wheel if any other version has needed it.
    return any(fit.needs_full_wheel for fit in choice.known)
