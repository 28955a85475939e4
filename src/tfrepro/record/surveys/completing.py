"""Measurers that can complete a stale sheet, and so need not measure all of it again."""

from abc import abstractmethod

from tfrepro.execution.session import Session
from tfrepro.execution.swapping import Swapper
from tfrepro.project.matrix.model import Release
from tfrepro.record.surveys.measuring import Measurer, ProbeT
from tfrepro.record.surveys.sheets import Sheet


class CompletingMeasurer(Measurer[ProbeT]):
    """A measurer whose sheets have parts that stay true when other parts go out of date."""

    @abstractmethod
    def complete(
        self, recorded: Sheet, probe: ProbeT, release: Release, session: Session, swapper: Swapper
    ) -> Sheet:
        """Keep what still holds of a recorded sheet, and measure the rest. `--stale` calls it."""
