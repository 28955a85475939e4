"""One version of pytest, and of each of its plugins, for all the releases of a run.

Other packages come as they stood in each release's day. If pytest did too, what changed in pytest
would be reported as a change in TensorFlow.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from packaging.requirements import Requirement
from packaging.version import Version

from tfrepro.environments.locks.format import Lock
from tfrepro.errors import HarnessError
from tfrepro.execution.session import Session
from tfrepro.formats import package_name
from tfrepro.planning.cells import Cell
from tfrepro.planning.spec import EVERY_PACKAGE, EnvironmentSpec
from tfrepro.project.package_sources import PackageSources


@dataclass(frozen=True)
class SamePytest:
    """The versions to use. With no `pins`, each release gets the pytest of its day."""

    pins: tuple[str, ...] = ()
    # pytest, its plugins and all that they need, which may be younger than a release.
    undated: tuple[str, ...] = ()

    def added_to(self, spec: EnvironmentSpec) -> EnvironmentSpec:
        """Pin these versions in an environment, for those of the packages that it asks for."""
        asked = set(map(package_name, spec.extras))
        pins = [pin for pin in self.pins if package_name(pin) in asked]
        if not pins:
            return spec
        # A bare name says nothing beside its pin.
        extras = {*spec.extras, *pins} - set(map(package_name, pins))
        return replace(spec, extras=tuple(sorted(extras)), undated=(*spec.undated, *self.undated))


def is_part_of_pytest(name: str) -> bool:
    """Say whether a package is pytest or, by its name, one of its plugins."""
    return name == "pytest" or name.startswith("pytest-") or name.endswith("-pytest")


def choose(
    specs: Sequence[EnvironmentSpec], bounds: Iterable[Requirement], session: Session
) -> SamePytest:
    """Find the newest versions that suit the oldest Python among `specs`, and the user's bounds.

    The specs say what is asked for, and from where. `bounds` are those of the whole project.
    """
    for spec in sorted(specs, key=lambda spec: Version(spec.python)):
        wanted = {text for text in spec.extras if is_part_of_pytest(package_name(text))}
        newest = replace(spec, extras=tuple(sorted(wanted)), undated=(EVERY_PACKAGE,))
        try:
            base = session.lock(spec.base).versions
            lock = session.locks.get(newest)
            # A pin of pluggy, for instance, limits pytest as well.
            limits = {str(each) for each in bounds if each.name in lock.versions.keys() - base}
            limited = replace(newest, extras=tuple(sorted(wanted | limits)))
            if not _is_newest_pytest(session.locks.get(limited), spec, session):
                # Today's plugins seldom work with an old pytest, whatever they declare.
                limited = replace(limited, undated=tuple(sorted(map(package_name, limits))))
            lock = session.locks.get(limited)
        except HarnessError:
            # The release's own run will meet the same trouble, and report it.
            continue
        names = filter(is_part_of_pytest, lock.versions)
        pins = tuple(f"{name}=={lock.versions[name]}" for name in names)
        undated = (name for name, version in lock.versions.items() if base.get(name) != version)
        return SamePytest(pins, tuple(undated))
    return SamePytest()


def _is_newest_pytest(lock: Lock, spec: EnvironmentSpec, session: Session) -> bool:
    """Say whether a lock has the newest major version of pytest that suits a spec's Python."""
    unbounded = replace(spec.base, extras=("pytest",), undated=(EVERY_PACKAGE,))
    newest = session.locks.get(unbounded).versions["pytest"]
    return Version(lock.versions["pytest"]).major >= Version(newest).major


def for_scripts(cells: Sequence[Cell], session: Session) -> Callable[[Cell], Cell]:
    """Make a function that gives a user's file of tests one pytest on all of these cells."""

    @cache
    def chosen_for(asked: tuple[str, ...], sources: PackageSources) -> SamePytest:
        specs = [replace(c.spec.base, extras=asked, sources=sources) for c in cells if not c.skip]
        return choose(specs, (), session)

    def with_pytest(cell: Cell) -> Cell:
        # A catalogue's repros have locks of their own, which the record refers to.
        if cell.skip or cell.repro.library or "pytest" not in map(package_name, cell.spec.extras):
            return cell
        asked = tuple(text for text in cell.spec.extras if is_part_of_pytest(package_name(text)))
        chosen = chosen_for(asked, cell.spec.sources)
        return replace(cell, spec=chosen.added_to(cell.spec))

    return with_pytest
