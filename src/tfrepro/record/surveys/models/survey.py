"""Which saved models of one release load in another."""

from tfrepro.record.surveys.models.sheet import ModelSheet
from tfrepro.record.surveys.survey import Survey


class ModelsSurvey(Survey):
    """Which saved models of one release load in another."""

    name = "models"
    title = "Saved models"
    sheet = ModelSheet
