"""What a kind of survey provides."""

from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

from tfrepro.execution.session import Session
from tfrepro.execution.swapping import Swapper
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.record.surveys.sheets import SheetT


class Named(Protocol):
    """A probe, as the record knows it."""

    @property
    def name(self) -> str:
        """The name of its sheets."""

    @property
    def digest(self) -> str:
        """A hash of all in it that can change a result."""


ProbeT = TypeVar("ProbeT", bound=Named)


class Survey(Protocol, Generic[ProbeT, SheetT]):
    """One kind of probe, and how to fill a sheet with it."""

    sheet: type[SheetT]

    def probes(self, suite: Suite) -> Sequence[ProbeT]:
        """Read the probes."""

    def runs_on(self, probe: ProbeT, suite: Suite) -> Sequence[str]:
        """List the releases to survey when none is named."""

    def start(self, probes: Sequence[ProbeT], session: Session) -> None:
        """Make what every release's sheets will need."""

    def finish(self, suite: Suite) -> None:
        """Record what belongs to no one release."""

    def bases(self, probe: ProbeT, release: Release) -> Sequence[EnvironmentSpec]:
        """List the environments that must be healthy before the probe's results count."""

    def measure(
        self, probe: ProbeT, release: Release, session: Session, swapper: Swapper
    ) -> SheetT:
        """Run the probe on one release."""
