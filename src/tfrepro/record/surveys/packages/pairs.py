"""What the package survey says of each version of a package beside a release."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal

from packaging.version import Version

from tfrepro import versions
from tfrepro.environments.locks.store import Locks
from tfrepro.planning.add_ons import Fit
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.probes import TENSORFLOW, load_probes
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.surveys.packages.sheet import Attempt, PackageSheet
from tfrepro.record.surveys.sheets import Sheets

# `keras-2` works only with TF_USE_LEGACY_KERAS, and `undeclared` only against a requirement.
State = Literal["works", "keras-2", "undeclared", "fails", "conflict", "other"]
_BY_VERDICT: dict[str, State] = {"fail": "fails", "skip": "conflict", "other": "other"}


@dataclass(frozen=True)
class Pairing:
    """One version of a package beside one release, with every attempt at it in order."""

    version: str
    attempts: tuple[Attempt, ...]

    @cached_property
    def deciding(self) -> Attempt:
        """The first attempt that passed, or else the first."""
        return next((a for a in self.attempts if a.verdict == "pass"), self.attempts[0])

    @property
    def state(self) -> State:
        """What the attempts come to."""
        attempt = self.deciding
        if attempt.verdict != "pass":
            return _BY_VERDICT[attempt.verdict]
        return "undeclared" if attempt.unmet else "keras-2" if attempt.env else "works"

    @property
    def is_usable(self) -> bool:
        """Whether it was seen to work, and pip would install it."""
        return self.state in ("works", "keras-2")

    @property
    def imports(self) -> bool:
        """Whether the probe got past its imports at the first attempt, with no variable set."""
        first = self.attempts[0]
        return first.verdict != "skip" and not first.line.startswith(("import ", "from "))

    @property
    def on_small_wheel(self) -> Attempt | None:
        """The attempt beside `tensorflow-cpu` that passed, or else the first, if there is one."""
        small = [attempt for attempt in self.attempts if attempt.wheel == "tensorflow-cpu"]
        return min(small, key=lambda attempt: attempt.verdict != "pass", default=None)


@dataclass(frozen=True)
class Span:
    """Versions that came to the same, with none tried between them that did not."""

    state: State
    pairings: tuple[Pairing, ...]
    # How many minors between the two ends were not run.
    gaps: int


@dataclass(frozen=True)
class Measured:
    """One package beside one release."""

    sheet: PackageSheet
    # When the release came out, if that is recorded.
    released: datetime.date | None

    @cached_property
    def pairings(self) -> list[Pairing]:
        """The versions that were tried, oldest first."""
        by_version = groupby(self.sheet.attempts, key=lambda attempt: attempt.version)
        return [Pairing(version, tuple(attempts)) for version, attempts in by_version]

    @cached_property
    def ranked(self) -> list[Pairing]:
        """The versions, best first.

        Among those that work, the release's own comes first. Then comes the newest of the
        release's day, as the likeliest to work in what the probe does not use.
        """
        order: list[State] = ["works", "keras-2", "undeclared", "fails", "other", "conflict"]

        def is_later(pairing: Pairing) -> bool:
            uploaded, week = pairing.deciding.uploaded, datetime.timedelta(weeks=1)
            return bool(self.released and uploaded and uploaded > self.released + week)

        earlier = [p for p in reversed(self.pairings) if not is_later(p)]
        return sorted(
            [*earlier, *filter(is_later, self.pairings)],
            key=lambda p: (
                order.index(p.state),
                bool(p.deciding.unmet),
                not p.imports,
                p.version != self.sheet.held,
            ),
        )

    @cached_property
    def usable(self) -> list[Pairing]:
        """The versions that work and that pip would install, best first."""
        return [pairing for pairing in self.ranked if pairing.is_usable]

    @cached_property
    def spans(self) -> list[Span]:
        """The versions in runs of one state, oldest first."""
        not_run, spans = list(map(Version, self.sheet.not_run)), []
        for state, group in groupby(self.pairings, key=lambda pairing: pairing.state):
            run = tuple(group)
            first, last = Version(run[0].version), Version(run[-1].version)
            spans.append(Span(state, run, sum(first < version < last for version in not_run)))
        return spans


class PackageRecord:
    """The package survey of a suite. Where it has no file for a release, the bundled one serves."""

    def __init__(self, suite: Suite) -> None:
        roots = dict.fromkeys((bundled_root(), suite.root))
        self._stores = [Sheets(Suite(root).results, PackageSheet) for root in roots]
        self._suite = suite
        self._read: dict[str, dict[str, Measured]] = {}

    @cached_property
    def releases(self) -> list[str]:
        """The releases that have been surveyed, one for each minor, oldest first."""
        found = (tf for store in self._stores for tf in store.releases() if tf != versions.NIGHTLY)
        return sorted({versions.minor(tf): tf for tf in found}.values(), key=Version)

    def standing_for(self, tf: str) -> str | None:
        """Find the surveyed release of the same minor. A nightly has none."""
        if tf in self.releases:
            return tf
        if versions.column(tf) == versions.NIGHTLY:
            return None
        return next((r for r in self.releases if versions.minor(r) == versions.minor(tf)), None)

    def packages(self, tf: str) -> dict[str, Measured]:
        """Read what was measured on a release's minor, by package. TensorFlow itself is one."""
        if (release := self.standing_for(tf)) is None:
            return {}
        if release not in self._read:
            sheets = {n: s for store in self._stores for n, s in store.read(release).items()}
            own = sheets[TENSORFLOW].attempts if TENSORFLOW in sheets else ()
            released = own[0].uploaded if own else None
            self._read[release] = {n: Measured(sheet, released) for n, sheet in sheets.items()}
        return self._read[release]

    def stale(self, tf: str) -> list[str]:
        """Name the packages whose probe, or whose release's lock, has changed since they ran."""
        sheets, locks = (
            [measured.sheet for measured in self.packages(tf).values()],
            Locks(self._suite),
        )
        return [
            sheet.probe
            for sheet in sheets
            if sheet.is_stale(
                self._scripts.get(sheet.probe),
                locks.find(EnvironmentSpec.plain(self._suite.matrix.release(sheet.tf))),
            )
        ]

    @cached_property
    def _scripts(self) -> dict[str, str]:
        return {p.name: p.digest for p in load_probes(self._suite.surveys(PackageSheet.survey))}

    def across(self, package: str, releases: Iterable[str] | None = None) -> dict[str, Measured]:
        """Read one package on each release that it was surveyed on, oldest first."""
        chosen = self.releases if releases is None else releases
        found = ((tf, self.packages(tf).get(package)) for tf in chosen)
        return {tf: measured for tf, measured in found if measured}

    def fits(self, tf: str, package: str) -> list[Fit]:
        """List an add-on's versions that can be installed beside a release, best first."""
        measured = self.packages(tf).get(package)
        if not (measured and measured.sheet.add_on):
            return []
        return [
            Fit(
                package,
                pairing.version,
                works=pairing.deciding.verdict == "pass",
                pythons=pairing.deciding.pythons,
                needs=pairing.deciding.needs,
                needs_keras_2=bool(pairing.deciding.env),
                needs_full_wheel=not (small := pairing.on_small_wheel)
                or small.verdict != pairing.deciding.verdict,
                is_held=pairing.version == measured.sheet.held,
            )
            for pairing in measured.ranked
            if pairing.state != "conflict"
        ]
