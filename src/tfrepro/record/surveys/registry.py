"""The one list of surveys. Every command that covers all of them loops over it."""

from tfrepro.record.surveys.api.survey import ApiSurvey
from tfrepro.record.surveys.models.survey import ModelsSurvey
from tfrepro.record.surveys.packages.survey import PackagesSurvey
from tfrepro.record.surveys.survey import Survey

# In the order in which a program meets them: it is installed, it imports, and it loads a model.
SURVEYS: list[Survey] = [PackagesSurvey(), ApiSurvey(), ModelsSurvey()]
