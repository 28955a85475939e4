"""Fitting a project's requirements to one release: what holds, what moves, and why."""

import logging
import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from tfrepro import cache, files, versions
from tfrepro.environments import platforms
from tfrepro.environments.locks.format import Lock
from tfrepro.errors import NoWheels, Unavailable, Unresolvable
from tfrepro.execution.session import Session
from tfrepro.formats import Model, package_name
from tfrepro.hashing import digest
from tfrepro.planning import add_ons
from tfrepro.planning.add_ons import Choice
from tfrepro.planning.needs import python_for, suits
from tfrepro.planning.options import Options
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.matrix.model import Release
from tfrepro.project.repository.needs import Needs
from tfrepro.project.requirements import BUILDS
from tfrepro.record.record import Record
from tfrepro.record.surveys.packages.pairs import PackageRecord
from tfrepro.running import same_pytest
from tfrepro.running.projects import pins
from tfrepro.running.projects.imports import import_errors
from tfrepro.running.same_pytest import SamePytest

log = logging.getLogger(__name__)

# `release`: it is TensorFlow, or comes with it. `forced`: by `--with`. `survey`: it was seen to
# fail. `conflict`: it cannot be installed. `import`: it installs, and does not import.
Reason = Literal["release", "forced", "survey", "conflict", "import"]
_NUMPY_1 = "numpy<2"
_PYTHONS_OF_PYTEST_9 = ">=3.10"


class Why(Model):
    """Why a bound was given up."""

    reason: Reason
    cause: str = ""


class _Decisions(Model):
    """What took a resolver and trials to find out, and is therefore cached."""

    given_up: dict[str, Why] = {}
    # The import error for which NumPy is held below 2, if it is.
    needs_numpy_1: str | None = None


@dataclass(frozen=True)
class Move:
    """A package that is not at a version that the project, or the release, would have had."""

    package: str
    asked: str
    version: str
    why: Why


@dataclass(frozen=True)
class Fitted:
    """A project's environment on one release."""

    spec: EnvironmentSpec
    lock: Lock
    moves: Sequence[Move]
    add_ons: Sequence[Choice]


class Fitter:
    """Finds the environment for a project's tests on each of a run's releases."""

    def __init__(
        self, needs: Needs, releases: Sequence[Release], options: Options, session: Session
    ) -> None:
        self._needs, self._releases = needs, releases
        self._options, self._session = options, session
        self._record = Record(session.suite).packages
        self._same_pytest: SamePytest | None = None
        self._choosing = threading.Lock()

    def fit(self, release: Release) -> Fitted:
        """Find the environment on one release. Raises `Unresolvable` or `Unavailable`."""
        fitting = self._start(release)
        with self._choosing:
            self._same_pytest = self._same_pytest or self._choose_pytest()
        with suppress(Unresolvable):
            return replace(fitting, same_pytest=self._same_pytest).finish()
        return self._start(release).finish()

    def _choose_pytest(self) -> SamePytest:
        specs = []
        bounds: list[Requirement] = []
        for release in self._releases:
            with suppress(Unresolvable, Unavailable):
                fitting = self._start(release)
                specs.append(fitting.as_asked())
                bounds = bounds or [*fitting.wanted.values(), *fitting.constraints]
        return same_pytest.choose(specs, [each for each in bounds if each.specifier], self._session)

    def _start(self, release: Release) -> "_Fitting":
        needs, options, matrix = self._needs, self._options, self._session.suite.matrix
        pythons = needs.requires_python
        if needs.needs_pytest_9:
            pythons = ",".join(filter(None, [pythons, _PYTHONS_OF_PYTEST_9]))
        python = options.python or python_for(pythons, release, matrix)
        if not suits(python, needs.requires_python, matrix):
            raise NoWheels(f"the project needs Python {needs.requires_python}, not {python}")
        if not suits(python, pythons, matrix):
            raise NoWheels(
                f"only pytest 9 reads the project's settings, and not on Python {python}"
            )
        markers = platforms.markers(self._session.platform, matrix.exact_python(python))
        wanted = {requirement.name: requirement for requirement in needs.on(markers)}
        named = {*wanted, *map(package_name, options.forced)}
        stack = next(iter(named & matrix.stack_names), None)
        if stack and stack not in release.stacks:
            raise Unresolvable(
                f"no {stack} was released for TensorFlow {versions.minor(release.tf)}"
            )
        base = EnvironmentSpec(release, python, "cuda" if options.device == "gpu" else "cpu", stack)
        constraints = needs.constraints(markers)
        return _Fitting(
            base, needs, wanted, constraints, options.forced, self._record, self._session
        )


@dataclass
class _Fitting:
    base: EnvironmentSpec
    needs: Needs
    wanted: dict[str, Requirement]
    constraints: Sequence[Requirement]
    forced: Sequence[str]
    record: PackageRecord
    session: Session
    same_pytest: SamePytest = field(default_factory=SamePytest)

    def as_asked(self) -> EnvironmentSpec:
        """Describe the environment in which every bound holds."""
        return self._spec(())[0]

    def _constrain(self) -> None:
        """Add the constraints on packages that will be installed."""
        if not self.constraints:
            return
        installed = {*self._lock(self._bounded).versions, *BUILDS & self.wanted.keys()}
        self._add_constraints(installed)
        # A pinned version may need a package that the newest version does not.
        with suppress(Unresolvable):
            self._add_constraints(self._lock(self._known_to_move()).versions.keys())

    def _add_constraints(self, installed: Collection[str]) -> None:
        for limit in self.constraints:
            if limit.name in installed:
                wanted = self.wanted.setdefault(limit.name, Requirement(limit.name))
                wanted.specifier &= limit.specifier

    def finish(self) -> Fitted:
        """Decide on each bound, or look the decisions up, and list what has moved."""
        self._constrain()
        known = self._known_to_move()
        inputs = (self.session.lock(self.base).digest, self.session.backend.name, repr(known))
        asked = (*map(str, self.wanted.values()), repr(self._spec(known)[0]))
        if self.needs.sources:
            # What a folder or a branch holds is in no spec.
            asked = (*asked, self._lock(self._bounded).digest)
        path = cache.root() / "fits" / f"{digest(*inputs, *asked)}.json"
        try:
            decided = _Decisions.model_validate_json(path.read_bytes())
        except (OSError, ValueError):
            log.info("fitting the project's requirements to %s", self.base.release.tf)
            decided = self._mend_imports(_Decisions(given_up=known | self._conflicts(known)))
            files.write_text(path, decided.model_dump_json())

        spec, choices = self._spec(decided.given_up, bool(decided.needs_numpy_1))
        lock = self.session.locks.get(spec)
        installed = lock.versions | dict.fromkeys(BUILDS, lock.tf)
        moves = [
            Move(name, str(self.wanted[name]), installed[name], why)
            for name, why in decided.given_up.items()
            if name in installed and not self.wanted[name].specifier.contains(installed[name], True)
        ]
        if cause := decided.needs_numpy_1:
            moves.append(
                Move("numpy", "numpy", installed["numpy"], Why(reason="import", cause=cause))
            )
        return Fitted(spec, lock, moves, choices)

    @property
    def _bounded(self) -> list[str]:
        return [name for name, wanted in self.wanted.items() if wanted.specifier]

    def _known_to_move(self) -> dict[str, Why]:
        release, measured = self.base.release, self.record.packages(self.base.release.tf)
        stack = release.stacks[self.base.stack].pins if self.base.stack else ()
        fixed = {*BUILDS, self.base.stack, *map(package_name, (*release.pins, *stack))}
        forced = {package_name(r) for r in self.forced if Requirement(r).specifier}
        # On the project's own release, its pins are known to work, whatever a probe saw.
        is_its_own = any(
            bound.operator in ("==", "~=")
            and versions.minor(bound.version) == versions.minor(release.tf)
            for name in BUILDS & self.wanted.keys()
            for bound in self.wanted[name].specifier
        )
        found = {}
        for name in self._bounded:
            bounds = self.wanted[name].specifier
            if name in forced or name in fixed:
                found[name] = Why(reason="forced" if name in forced else "release")
            elif (
                name in measured and not is_its_own and pins.is_seen_to_fail(bounds, measured[name])
            ):
                found[name] = Why(reason="survey")
        return found

    def _conflicts(self, given_up: Collection[str]) -> dict[str, Why]:
        from tfrepro.environments import index  # Slow to import.

        def conflict(held: Sequence[str]) -> str | None:
            try:
                lock = self._lock(set(self._bounded) - set(held))
            except Unresolvable as error:
                return str(error).rpartition("no solution: ")[2]
            python = versions.minor(self.base.python)
            for name in set(held) & {pin.name for pin in lock.pins if not pin.wheel}:
                if index.needs_a_compiler(name, lock.versions[name], python, self.session.platform):
                    return f"{name} {lock.versions[name]} has no wheel for Python {python}"
            return None

        bounded = [name for name in self._bounded if name not in given_up]
        if conflict(bounded) is None:
            return {}
        if reason := conflict([]):
            raise Unresolvable(
                f"the project's requirements cannot be met, at any version: {reason}"
            )
        found = pins.hold(bounded, conflict)
        return {name: Why(reason="conflict", cause=cause) for name, cause in found.items()}

    def _mend_imports(self, decided: _Decisions) -> _Decisions:
        """Where a held package does not import, try NumPy 1, and then another version of it."""
        surveyed = self.record.packages(self.base.release.tf)
        held = [n for n in self._bounded if n not in decided.given_up and n not in surveyed]

        def errors(of: _Decisions, names: Collection[str]) -> dict[str, str]:
            spec = self._spec(of.given_up, bool(of.needs_numpy_1))[0]
            return import_errors(sorted(names), spec, self.session)

        if not (broken := errors(decided, held)):
            return decided
        numpy = self._lock(decided.given_up).versions.get("numpy", "1")
        if versions.within(numpy, ">=2"):
            name, error = next(iter(broken.items()))
            tried = decided.model_copy(update={"needs_numpy_1": f"{self.wanted[name]}: {error}"})
            with suppress(Unresolvable):
                if len(left := errors(tried, broken)) < len(broken):
                    decided, broken = tried, left
        freed = {name: Why(reason="import", cause=error) for name, error in broken.items()}
        with suppress(Unresolvable):
            left = errors(decided.model_copy(update={"given_up": decided.given_up | freed}), broken)
            cured = {name: why for name, why in freed.items() if name not in left}
            return decided.model_copy(update={"given_up": decided.given_up | cured})
        return decided

    def _lock(self, given_up: Collection[str]) -> Lock:
        return self.session.locks.get(self._spec(given_up)[0])

    def _spec(
        self, given_up: Collection[str], numpy_1: bool = False
    ) -> tuple[EnvironmentSpec, Sequence[Choice]]:
        """Describe the environment in which these packages have lost their bounds."""
        extras = {"pytest>=9" if self.needs.needs_pytest_9 else "pytest", *self.forced}
        if numpy_1:
            extras.add(_NUMPY_1)
        for name, wanted in self.wanted.items():
            if name not in (*BUILDS, self.base.stack):
                copy = Requirement(str(wanted))
                copy.specifier = SpecifierSet() if name in given_up else copy.specifier
                extras.add(str(copy))
        held = set(self._bounded) - set(given_up)
        # A stack has its own versions of these.
        measured = {} if self.base.stack else self.record.packages(self.base.release.tf)
        of_release = self.session.lock(self.base).versions.keys()
        free = of_release - held
        extras.update(pins.ceilings({name: measured[name] for name in free & measured.keys()}))
        spec = replace(
            self.base,
            extras=tuple(sorted(extras)),
            sources=self.needs.sources.with_own_tools(["pytest"]),
            # A dependency may ask for the project in turn, and must not bring in its namesake.
            excluded=tuple({self.needs.name} - of_release - {""}),
        )
        spec = spec.forcing(tuple(r for r in self.forced if Requirement(r).specifier))
        choices = (
            add_ons.choose(spec, (*spec.extras, *spec.forced), self.record.fits) if measured else ()
        )
        return self.same_pytest.added_to(add_ons.apply(spec, choices)), choices
