"""The behaviour survey."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from tfrepro.environments import platforms
from tfrepro.record.surveys.behaviour.sheet import BehaviourSheet, BehaviourSheets
from tfrepro.record.surveys.survey import Survey

if TYPE_CHECKING:
    from tfrepro.record.surveys.measuring import Measurer


class BehaviourSurvey(Survey):
    """What the same small scripts compute on each release of TensorFlow and of Keras."""

    name = BehaviourSheet.survey
    title = "Behaviour"
    sheet = BehaviourSheet

    def measurers(self) -> list["Measurer[Any]"]:
        """Run every case, and then confirm each change that this shows."""
        from tfrepro.record.surveys.behaviour.measuring import ConfirmingMeasurer, SweepMeasurer

        return [SweepMeasurer(), ConfirmingMeasurer()]

    def files(self, results: Path, platform: str = platforms.LOCKED) -> BehaviourSheets:
        """Open the one file that holds all releases."""
        return BehaviourSheets(results, BehaviourSheet, platform)
