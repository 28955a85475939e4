"""All that a suite has recorded: the repros' verdicts, and the surveys."""

from collections.abc import Sequence
from functools import cached_property

from tfrepro.formats import Device
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.suite import Suite
from tfrepro.record import tables
from tfrepro.record.status import Status
from tfrepro.record.surveys.api.names import Names
from tfrepro.record.surveys.models.crossings import ModelRecord
from tfrepro.record.surveys.packages.pairs import PackageRecord
from tfrepro.record.surveys.packages.wheels import WheelsRecord, read_wheels
from tfrepro.record.table import Table


class Record:
    """The one way to read a suite's results. Each part is read when it is first needed."""

    def __init__(self, suite: Suite) -> None:
        self.suite = suite

    @cached_property
    def names(self) -> Names:
        """The API survey."""
        return Names.of(self.suite)

    @cached_property
    def packages(self) -> PackageRecord:
        """The package survey."""
        return PackageRecord(self.suite)

    @cached_property
    def models(self) -> ModelRecord:
        """The models survey."""
        return ModelRecord.of(self.suite)

    @cached_property
    def wheels(self) -> WheelsRecord | None:
        """The Pythons and machines that each release has wheels for."""
        return read_wheels(self.suite)

    def table(
        self,
        repros: Sequence[Repro] | None = None,
        *,
        device: Device = "cpu",
        columns: Sequence[str] | None = None,
    ) -> Table:
        """Arrange the verdicts of some repros, or of all, by release."""
        return tables.recorded_table(self.suite, repros, device=device, columns=columns)

    def statuses(self, repros: Sequence[Repro]) -> dict[str, Status]:
        """Give the status of each repro by its id, from the verdicts on both devices."""
        return tables.recorded_statuses(self.suite, repros)
