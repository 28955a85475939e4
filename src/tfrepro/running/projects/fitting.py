"""Fitting a project's requirements to one release: what holds, what moves, and why.

A bound, such as `pandas<2`, holds unless it conflicts, and finding the one that does takes a
search. A lock file pins hundreds of packages, which would make that search very slow. So most
locked versions are only given to uv as preferences, and it is then seen which of them it has kept.
"""

import logging
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from tfrepro import cache, files, versions
from tfrepro.environments.locks.format import Lock
from tfrepro.errors import Unresolvable
from tfrepro.execution.session import Session
from tfrepro.formats import package_name
from tfrepro.hashing import digest
from tfrepro.planning import add_ons
from tfrepro.planning.add_ons import Choice
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.repository.needs import Needs
from tfrepro.project.requirements import BUILDS
from tfrepro.record.surveys.packages.pairs import PackageRecord
from tfrepro.running.projects import pins
from tfrepro.running.projects.decisions import Decisions, Move, Why
from tfrepro.running.projects.imports import import_errors
from tfrepro.running.same_pytest import SamePytest

log = logging.getLogger(__name__)

_NUMPY_1 = "numpy<2"
_PAGES_AT_ONCE = 8


@dataclass(frozen=True)
class Fitted:
    """A project's environment on one release."""

    spec: EnvironmentSpec
    lock: Lock
    moves: Sequence[Move]
    add_ons: Sequence[Choice]
    # What the project, its lock and `--with` ask for, without tfrepro's own bounds.
    asked: Sequence[str] = ()


@dataclass
class Fitting:
    """The search for one release's environment."""

    base: EnvironmentSpec
    needs: Needs
    wanted: dict[str, Requirement]
    constraints: Sequence[Requirement]
    forced: Sequence[str]
    survey: PackageRecord
    session: Session
    same_pytest: SamePytest = field(default_factory=SamePytest)
    # The exact versions that are preferences, and no bounds.
    _locked: dict[str, str] = field(default_factory=dict)

    def as_asked(self) -> EnvironmentSpec:
        """Describe the environment in which every bound holds."""
        return self._spec(Decisions())[0]

    def finish(self) -> Fitted:
        """Decide on each version, or look the decisions up, and list what has moved."""
        self._take_in_constraints()
        decided = self._decisions()
        spec, choices = self._spec(decided)
        lock = self.session.locks.get(spec)
        locked = [f"{name}=={version}" for name, version in decided.preferred.items()]
        asked = [*self._requirements(decided), *locked]
        return Fitted(spec, lock, self._moves(decided, lock), choices, asked)

    def _take_in_constraints(self) -> None:
        """Make each constraint a preference, or a bound if its package will be installed."""
        exact = pins.exact_versions(self.constraints)
        # What the survey or the release has a say in must be weighed against that, as a bound.
        weighed = {*self._surveyed, *self._fixed_by_release, *map(package_name, self.forced)}
        self._locked = {name: version for name, version in exact.items() if name not in weighed}
        limits = [each for each in self.constraints if each.name not in exact]
        limits += [Requirement(f"{name}=={exact[name]}") for name in sorted(exact.keys() & weighed)]
        if not limits:
            return
        installed = self._lock(self._without(self._bounded)).versions.keys()
        for limit in limits:
            if limit.name in installed or limit.name in self.wanted:
                wanted = self.wanted.setdefault(limit.name, Requirement(limit.name))
                wanted.specifier &= limit.specifier

    def _decisions(self) -> Decisions:
        known = Decisions(given_up=self._known_to_move())
        inputs = [self.session.lock(self.base).digest, self.session.backend.name, repr(known)]
        inputs += [*map(str, self.wanted.values()), repr(self._spec(known)[0]), repr(self._locked)]
        if self.needs.sources:
            # What a folder or a branch holds is in no spec.
            inputs.append(self._lock(self._without(self._bounded)).digest)
        path = cache.root() / "fits" / f"{digest(*inputs)}.json"
        with suppress(OSError, ValueError):
            return Decisions.model_validate_json(path.read_bytes())
        log.info("fitting the project's requirements to %s", self.base.release.tf)
        decided = self._mend_imports(self._prefer_locked_versions(self._settle_conflicts(known)))
        files.write_text(path, decided.model_dump_json())
        return decided

    def _moves(self, decided: Decisions, lock: Lock) -> list[Move]:
        installed = lock.versions | dict.fromkeys(BUILDS, lock.tf)
        moves = []
        for name in dict.fromkeys((*decided.given_up, *self._locked)):
            asked = self.wanted.get(name)
            if name in self._locked:
                asked = Requirement(f"{name}=={self._locked[name]}")
            is_direct = any(source.name == name for source in self.needs.sources.direct())
            if asked is None or is_direct or name not in installed:
                continue
            if not asked.specifier.contains(installed[name], prereleases=True):
                why = (decided.given_up | decided.unlocked).get(name, Why(reason="conflict"))
                moves.append(Move(name, str(asked), installed[name], why))
        if cause := decided.needs_numpy_1:
            why = Why(reason="import", cause=cause)
            moves.append(Move("numpy", "numpy", installed["numpy"], why))
        return moves

    @property
    def _bounded(self) -> list[str]:
        return [name for name, wanted in self.wanted.items() if wanted.specifier]

    @property
    def _surveyed(self) -> Collection[str]:
        return self.survey.packages(self.base.release.tf).keys()

    @property
    def _fixed_by_release(self) -> set[str]:
        release, stack = self.base.release, self.base.stack
        of_stack = [stack, *release.stacks[stack].pins] if stack else []
        return {*BUILDS, *map(package_name, (*release.pins, *of_stack))}

    def _known_to_move(self) -> dict[str, Why]:
        tf = self.base.release.tf
        measured = self.survey.packages(tf)
        forced = {package_name(r) for r in self.forced if Requirement(r).specifier}
        # On the project's own release, its pins are known to work, whatever a probe saw.
        builds = [self.wanted[name] for name in BUILDS & self.wanted.keys()]
        is_its_own = any(pins.is_pinned_to_minor(build, versions.minor(tf)) for build in builds)
        found = {}
        for name in self._bounded:
            if name in forced:
                found[name] = Why(reason="forced")
            elif name in self._fixed_by_release:
                found[name] = Why(reason="release")
            elif is_its_own or name not in measured:
                continue
            elif pins.is_seen_to_fail(self.wanted[name].specifier, measured[name]):
                found[name] = Why(reason="survey")
        return found

    def _settle_conflicts(self, known: Decisions) -> Decisions:
        def conflict(held: Sequence[str]) -> str | None:
            try:
                lock = self._lock(self._without(set(self._bounded) - set(held)))
            except Unresolvable as error:
                return error.cause
            on_index = {pin.name: pin.version for pin in lock.pins if not pin.wheel}
            lacking = self._without_wheels({n: on_index[n] for n in held if n in on_index})
            return next((why.cause for why in lacking.values()), None)

        bounded = [name for name in self._bounded if name not in known.given_up]
        if conflict(bounded) is None:
            return known
        if cause := conflict([]):
            raise Unresolvable(f"the project's requirements cannot be met, at any version: {cause}")
        return known.giving_up(_as_conflicts(pins.hold(bounded, conflict)))

    def _prefer_locked_versions(self, decided: Decisions) -> Decisions:
        """Prefer the locked version of each installed package, until nothing more changes.

        A locked version may need a package that was not there before, so this takes a few rounds.
        """
        while self._locked:
            lock = self._lock(decided)
            lost = pins.not_kept(decided.preferred, lock.versions)
            open_names = self._locked.keys() - decided.preferred.keys() - decided.unlocked.keys()
            arrived = [pin for pin in lock.pins if pin.name in open_names]
            if not (lost or arrived):
                break
            decided = decided.unlocking(dict.fromkeys(lost, Why(reason="conflict")))
            # uv would try to compile such a version. A private name is not looked up in public.
            on_index = {pin.name: self._locked[pin.name] for pin in arrived if not pin.wheel}
            decided = decided.unlocking(self._without_wheels(on_index))
            names = [pin.name for pin in arrived if pin.name not in decided.unlocked]
            decided = self._prefer_those_that_resolve(decided, names)
        return decided

    def _prefer_those_that_resolve(self, decided: Decisions, names: list[str]) -> Decisions:
        def preferring(chosen: Sequence[str]) -> Decisions:
            return decided.preferring({name: self._locked[name] for name in chosen})

        def conflict(chosen: Sequence[str]) -> str | None:
            # A preference cannot conflict, but its source package may fail to build.
            try:
                self._lock(preferring(chosen))
            except Unresolvable as error:
                return error.cause
            return None

        return preferring(names).unlocking(_as_conflicts(pins.hold(names, conflict)))

    def _without_wheels(self, wanted: Mapping[str, str]) -> dict[str, Why]:
        """Find those of some versions that would have to be compiled for this Python."""
        from tfrepro.environments import index  # Slow to import.

        python = versions.minor(self.base.python)

        def needs_a_compiler(name: str) -> bool:
            return index.needs_a_compiler(name, wanted[name], python, self.session.platform)

        with ThreadPoolExecutor(_PAGES_AT_ONCE) as pool:
            answers = dict(zip(wanted, pool.map(needs_a_compiler, wanted), strict=True))
        lacking = [name for name in wanted if answers[name]]
        return _as_conflicts(
            {n: f"{n} {wanted[n]} has no wheel for Python {python}" for n in lacking}
        )

    def _mend_imports(self, decided: Decisions) -> Decisions:
        """Where a held package does not import, try NumPy 1, and then another version of it."""

        def errors(of: Decisions, names: Collection[str]) -> dict[str, str]:
            return import_errors(sorted(names), self._spec(of)[0], self.session)

        held = (set(self._bounded) - decided.given_up.keys()) | decided.preferred.keys()
        if not (broken := errors(decided, held.difference(self._surveyed))):
            return decided
        if versions.within(self._lock(decided).versions.get("numpy", "1"), ">=2"):
            name, error = next(iter(broken.items()))
            cause = f"{self.wanted.get(name, name)}: {error}"
            on_numpy_1 = decided.model_copy(update={"needs_numpy_1": cause})
            with suppress(Unresolvable):
                if len(still_broken := errors(on_numpy_1, broken)) < len(broken):
                    decided, broken = on_numpy_1, still_broken
        freed = {name: Why(reason="import", cause=error) for name, error in broken.items()}
        with suppress(Unresolvable):
            still_broken = errors(decided.giving_up(freed).unlocking(freed), broken)
            cured = {name: why for name, why in freed.items() if name not in still_broken}
            return decided.giving_up(cured).unlocking(cured)
        return decided

    def _without(self, bounds: Collection[str]) -> Decisions:
        return Decisions(given_up=dict.fromkeys(bounds, Why(reason="conflict")))

    def _lock(self, decided: Decisions) -> Lock:
        return self.session.locks.get(self._spec(decided)[0])

    def _spec(self, decided: Decisions) -> tuple[EnvironmentSpec, Sequence[Choice]]:
        """Describe the environment that some decisions lead to."""
        # A stack has its own versions of the surveyed packages.
        measured = {} if self.base.stack else self.survey.packages(self.base.release.tf)
        of_release = self.session.lock(self.base).versions.keys()
        unbounded = of_release - (set(self._bounded) - decided.given_up.keys())
        ceilings = pins.ceilings({name: measured[name] for name in unbounded & measured.keys()})
        if self.base.day:
            # pip knows nothing of what the survey saw fail.
            ceilings = []
        # A locked version may be younger than the release, and so may those that it needs.
        undated = self._locked.keys() - decided.unlocked.keys() if decided.preferred else ()
        spec = replace(
            self.base,
            extras=tuple(sorted({*self._requirements(decided), *ceilings})),
            sources=self.needs.sources.with_own_tools(["pytest"]),
            preferred=tuple(sorted(decided.preferred.items())),
            undated=tuple(sorted(undated)),
            # A dependency may ask for the project in turn, and must not bring in its namesake.
            excluded=tuple({self.needs.name} - of_release - {""}),
        )
        spec = spec.forcing(tuple(r for r in self.forced if Requirement(r).specifier))
        choices: Sequence[Choice] = ()
        if measured:
            choices = add_ons.choose(spec, (*spec.extras, *spec.forced), self.survey.fits)
        return self.same_pytest.added_to(add_ons.apply(spec, choices)), choices

    def _requirements(self, decided: Decisions) -> list[str]:
        found = ["pytest>=9" if self.needs.needs_pytest_9 else "pytest", *self.forced]
        if decided.needs_numpy_1:
            found.append(_NUMPY_1)
        for name, wanted in self.wanted.items():
            if name in BUILDS or name == self.base.stack:
                continue
            requirement = Requirement(str(wanted))
            if name in decided.given_up:
                requirement.specifier = SpecifierSet()
            found.append(str(requirement))
        return found


def _as_conflicts(causes: Mapping[str, str]) -> dict[str, Why]:
    return {name: Why(reason="conflict", cause=cause) for name, cause in causes.items()}
