"""What a script needs installed on a release, and why it may not apply there."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from packaging.requirements import Requirement

from tfrepro import versions
from tfrepro.formats import TENSORFLOW_NAMES, package_name
from tfrepro.planning.options import Options
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.catalogue.metadata import Variant
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.matrix.model import Matrix, Release
from tfrepro.project.package_sources import PackageSources

_PYTHON_MINORS = range(7, 20)


def environment(
    repro: Repro, variant: Variant | None, release: Release, matrix: Matrix, options: Options
) -> EnvironmentSpec:
    """Describe the environment of one row on one release."""
    declared = [*repro.dependencies, *options.requirements]
    wanted = [*declared, *repro.add_ons, *repro.tools, *options.forced]
    stack = stack_for(repro, matrix, options)
    spec = EnvironmentSpec(
        release=release,
        python=(variant and variant.python)
        or options.python
        or python_for(repro.requires_python, release, matrix),
        build="cuda" if options.device == "gpu" else repro.settings.build,
        stack=stack if stack in release.stacks else None,
        extras=tuple(sorted({r for r in wanted if _is_extra(r, matrix)})),
        sources=_sources(repro, options, matrix),
        day=options.day,
    )
    # The matrix pins these, so only forcing them gives a script the version that it asks for.
    pinned = [r for r in declared if package_name(r) in matrix.pinned_names]
    spec = spec.forcing(_versioned(pinned)).forcing(_versioned(repro.installs))
    return spec.forcing(variant.forced if variant else ()).forcing(_versioned(options.forced))


def _sources(repro: Repro, options: Options, matrix: Matrix) -> PackageSources:
    sources = repro.sources + options.sources
    asked = [*repro.dependencies, *options.requirements, *options.forced]
    names = tuple(package_name(text) for text in asked if _is_extra(text, matrix))
    if names and repro.library is None and options.machine_sources:
        # A plain `pip install` would ask these indexes too, so nothing is exempt from them.
        sources = sources or PackageSources()
        sources += replace(options.machine_sources, declared=names)
    return sources.with_own_tools([*repro.add_ons, *repro.tools])


def add_ons_of(repro: Repro, spec: EnvironmentSpec, matrix: Matrix, options: Options) -> list[str]:
    """List the requirements whose versions the package survey may choose."""
    # A stack pins its own add-ons.
    if options.own_python or stack_for(repro, matrix, options):
        return []
    forced = set(map(package_name, spec.forced))
    declared = (*repro.dependencies, *repro.add_ons, *options.requirements, *options.forced)
    wanted = [*spec.forced, *(r for r in declared if package_name(r) not in forced)]
    # The catalogue shows what the companions did in their day, broken or not.
    left = set(map(package_name, matrix.companions)) if repro.library else set()
    return [r for r in wanted if package_name(r) not in left]


def stack_for(repro: Repro, matrix: Matrix, options: Options) -> str | None:
    """Name the heavy companion that the script needs, if it needs one."""
    wanted = map(package_name, (*repro.dependencies, *options.requirements, *options.forced))
    return next((name for name in wanted if name in matrix.stack_names), None)


def tensorflow_wanted(repro: Repro) -> str | None:
    """Find the releases that a script asks for, such as `>=2.16`. A repro says that in `only`."""
    asked = (Requirement(r) for r in repro.dependencies if package_name(r) in TENSORFLOW_NAMES)
    specifiers = ",".join(str(r.specifier) for r in asked if r.specifier and not r.marker)
    return specifiers if specifiers and repro.library is None else None


def why_declined(
    repro: Repro, variant: Variant | None, spec: EnvironmentSpec, matrix: Matrix, options: Options
) -> str | None:
    """Give the script's own reason not to run in this environment, if it has one."""
    tf = spec.release.tf
    for only in repro.settings.only:
        applies = versions.within(tf, only.tf) and versions.within(spec.python, only.python)
        if not applies or only.device not in (None, options.device):
            return only.reason
    if variant and not versions.within(tf, variant.tf):
        return variant.reason or f"the variant is for TensorFlow {variant.tf}"
    if not versions.within(tf, wanted := tensorflow_wanted(repro)):
        return f"its `dependencies` ask for tensorflow{wanted}"
    if not suits(spec.python, repro.requires_python, matrix):
        return f"its `requires-python` is {repro.requires_python}"
    return None


def _versioned(requirements: Iterable[str]) -> tuple[str, ...]:
    """A name without a version is not forced: it is resolved as of the release's cutoff."""
    return tuple(r for r in requirements if _has_version(r))


# Parsing is slow, and every cell of a row has the same requirements.
@lru_cache(maxsize=4096)
def _has_version(requirement: str) -> bool:
    return bool(Requirement(requirement).specifier)


def python_for(requires_python: str | None, release: Release, matrix: Matrix) -> str:
    """Choose the release's usual Python, or else the nearest that `requires_python` accepts."""
    if suits(release.python, requires_python, matrix):
        return release.python
    usual = int(release.python.split(".")[1])
    nearest = [f"3.{n}" for n in sorted(_PYTHON_MINORS, key=lambda n: abs(n - usual))]
    named = re.findall(r"3\.\d+\.\d+", requires_python or "")
    return next(
        (p for p in (*nearest, *named) if suits(p, requires_python, matrix)), release.python
    )


def suits(python: str, requires_python: str | None, matrix: Matrix) -> bool:
    """Say whether `requires_python` accepts the interpreter that stands for this version."""
    # A minor that the matrix does not pin is installed at its latest patch.
    exact = matrix.exact_python(python)
    exact = f"{exact}.99" if exact == versions.minor(exact) else exact
    return versions.within(exact, requires_python)


def _is_extra(requirement: str, matrix: Matrix) -> bool:
    """Whether the matrix leaves this dependency for the script to bring."""
    is_the_matrix_s = package_name(requirement) in TENSORFLOW_NAMES | matrix.pinned_names
    return not is_the_matrix_s and requirement not in matrix.companions
