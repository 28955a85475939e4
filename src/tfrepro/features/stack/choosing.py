"""A set of packages that was seen to work with a release."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfrepro import versions
from tfrepro.errors import InputError
from tfrepro.formats import check_forced, package_name
from tfrepro.project.matrix.selection import only_one
from tfrepro.project.probes import NICKNAMES, TENSORFLOW
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.surveys.packages.pairs import Measured, Pairing


@dataclass(frozen=True)
class Member:
    """A surveyed package in the set. `pairing` is None if that very version was not tried."""

    package: str
    version: str
    measured: Measured
    pairing: Pairing | None
    # False where the version has no wheel for the chosen Python, so that pip takes an older one.
    is_exact: bool = True

    @property
    def requirement(self) -> str:
        """The line for pip."""
        return f"{self.package}{'==' if self.is_exact else '<='}{self.version}"


@dataclass(frozen=True)
class PackageSet:
    """The answer for one release: a set, or the reason why there is none."""

    tf: str
    # The patch that was named, which may not be the surveyed one.
    asked_tf: str
    python: str
    tensorflow: Measured
    members: Sequence[Member] = ()
    # Requirements that the survey knows nothing of, as they were given.
    unsurveyed: Sequence[str] = ()
    # Requirements for all else that the members bring in.
    rest: Sequence[str] = ()
    # Whether no trial had all of these together on this Python.
    is_combined: bool = False
    # The members whose measurements are of an older probe or lock.
    stale: Sequence[str] = ()

    # Where there is no set: the requirements that no working version meets, or else that clash.
    lacking: Mapping[str, Measured] = field(default_factory=dict)
    clashing: Sequence[str] = ()
    nearest: str | None = None

    @property
    def exists(self) -> bool:
        """Whether there is a set."""
        return bool(self.members)

    @property
    def requirements(self) -> list[str]:
        """All of the set, as lines for pip."""
        return [*(member.requirement for member in self.members), *self.unsurveyed, *self.rest]


def stack_for(suite: Suite, tf: str, wanted: Sequence[str], python: str | None) -> PackageSet:
    """Answer for a release as a user names it. Raises `InputError`."""
    record, asked_tf = Record(suite).packages, only_one(suite.matrix, tf)
    if python and not re.fullmatch(r"3\.\d+(\.\d+)?", python):
        raise InputError(f"--python: {python!r} is not a Python version; write it like 3.11")
    if TENSORFLOW not in record.packages(asked_tf):
        known = f"; it has {record.releases[0]} to {record.releases[-1]}" if record.releases else ""
        raise InputError(
            f"the record has no packages for {asked_tf}{known}",
            f"measure them with `tfrepro survey packages --tf {asked_tf}`",
        )
    python = versions.minor(python) if python else None
    requirements = _read(wanted, record.packages(asked_tf), suite.matrix.stack_names)
    found = replace(assemble(record.packages(asked_tf), requirements, python), asked_tf=asked_tf)
    if found.exists:
        stale = record.stale(asked_tf)
        return replace(found, stale=[m.package for m in found.members if m.package in stale])
    older = [r for r in record.releases if Version(r) < Version(found.tf)]
    others = [*reversed(older), *record.releases[len(older) + 1 :]]
    needed = {TENSORFLOW, *(r.name for r in requirements)} & record.packages(asked_tf).keys()
    surveyed = (r for r in others if record.packages(r).keys() >= needed)
    nearest = next(
        (r for r in surveyed if assemble(record.packages(r), requirements, python).exists), None
    )
    return replace(found, nearest=nearest)


def assemble(
    packages: Mapping[str, Measured], wanted: Sequence[Requirement] = (), python: str | None = None
) -> PackageSet:
    """Put a set together from one release's measurements."""
    sheet = packages[TENSORFLOW].sheet
    alone, python = sheet.attempts[0], python or sheet.python
    empty = PackageSet(sheet.tf, sheet.tf, python, packages[TENSORFLOW])
    if python not in alone.pythons or alone.verdict != "pass":
        return empty

    asked = {r.name: r for r in wanted if r.name in packages}
    # Every add-on was tried with tf-keras beside Keras 3, and several need it without saying so.
    has_add_on = any(packages[name].sheet.add_on for name in asked)
    if has_add_on and "tf-keras" in packages and alone.beside.get("keras", "2") >= "3":
        asked.setdefault("tf-keras", Requirement("tf-keras"))
    options = {
        name: [
            p
            for p in packages[name].usable
            if p.version in r.specifier and python in p.deciding.pythons
        ]
        for name, r in asked.items()
    }
    if lacking := {str(asked[name]): packages[name] for name in asked if not options[name]}:
        return replace(empty, lacking=lacking)
    chosen = next(_agreeing(options, {*alone.beside, *packages}, {}), None)
    if chosen is None:
        return replace(empty, clashing=[str(r) for r in wanted if r.name in packages])

    brought = sorted(
        (item for pairing in chosen.values() for item in pairing.deciding.beside.items()),
        key=lambda item: Version(item[1]),
    )
    pins = {TENSORFLOW: sheet.tf} | {name: pairing.version for name, pairing in chosen.items()}
    pins |= {n: v for n, v in sorted((alone.beside | dict(brought)).items()) if n not in pins}
    swapped = [
        name for name, pairing in chosen.items() if pairing.version != packages[name].sheet.held
    ]
    unsurveyed = [str(r) for r in wanted if r.name not in packages]
    is_combined = len(swapped) > 1 or python != sheet.python or bool(unsurveyed)
    # An upper bound gives the measured version where that fits, and lets pip go back where not.
    operator, given = "<=" if is_combined else "==", {*packages, *map(package_name, unsurveyed)}
    return replace(
        empty,
        members=[
            _member(name, v, packages[name], python) for name, v in pins.items() if name in packages
        ],
        unsurveyed=unsurveyed,
        rest=[f"{name}{operator}{version}" for name, version in pins.items() if name not in given],
        is_combined=is_combined,
    )


def _read(wanted: Iterable[str], surveyed: Iterable[str], stacks: set[str]) -> list[Requirement]:
    """Check the requirements, and join those for one package."""
    found: dict[str, Requirement] = {}
    for text in wanted:
        try:
            requirement = Requirement(check_forced(text))
        except ValueError as error:
            raise InputError(
                f"--with: {str(error).replace('with --tf', 'as the first argument')}"
            ) from None
        name = requirement.name = package_name(text)
        if name in stacks:
            raise InputError(
                f"--with: {name} installs only with overrides, which pip lacks;"
                f" `tfrepro run FILE --with {name}` applies them"
            )
        near = [each for each in surveyed if NICKNAMES.get(each) == name]
        near += get_close_matches(name, list(surveyed), 1, 0.93)
        if name not in surveyed and near:
            raise InputError(f"--with: '{name}' is not surveyed; did you mean '{near[0]}'?")
        if name in surveyed and (requirement.extras or requirement.marker):
            raise InputError(
                f"--with: {name} was measured without extras or markers; leave them out"
            )
        requirement.specifier &= found[name].specifier if name in found else SpecifierSet()
        found[name] = requirement
    return list(found.values())


def _agreeing(
    options: Mapping[str, Sequence[Pairing]], shared: set[str], fixed: Mapping[str, str]
) -> Iterator[dict[str, Pairing]]:
    """Yield each way to take one version of each package, if they agree on the `shared` ones."""
    if not options:
        yield {}
        return
    (name, pairings), *others = options.items()
    for pairing in pairings:
        moves = {n: v for n, v in pairing.deciding.beside.items() if n in shared}
        moves[name] = pairing.version
        if all(fixed.get(n, version) == version for n, version in moves.items()):
            for rest in _agreeing(dict(others), shared, {**fixed, **moves}):
                yield {name: pairing, **rest}


def _member(name: str, version: str, measured: Measured, python: str) -> Member:
    pairing = next((p for p in measured.pairings if p.version == version), None)
    is_exact = python in (pairing.deciding.pythons if pairing else [measured.sheet.python])
    return Member(name, version, measured, pairing, is_exact)
