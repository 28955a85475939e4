"""What an upgrade does to saved models, as the index has it."""

from tfrepro.formats import Model
from tfrepro.project.models.formats import Format
from tfrepro.project.suite import Suite
from tfrepro.record.index import Tables
from tfrepro.record.record import Record
from tfrepro.record.risks import UpgradeRisk
from tfrepro.record.surveys.sheets import folder_of
from tfrepro.record.surveys.survey import Changes

SURVEY = "models"


class ComparedObstacle(Model):
    """Models that an upgrade affects alike, and the loaders that give their outputs back."""

    # `differs`, `refused` or `other`.
    verdict: str
    detail: str
    models: tuple[str, ...]
    ways_out: tuple[str, ...]
    # Whether they fail in the release that saved them too.
    fails_at_home: bool


class ComparedFormat(Model):
    """What the new release makes of one kind of file from the old."""

    format: Format
    file: str
    loader: str
    title: str
    summary: str
    same: tuple[str, ...]
    obstacles: tuple[ComparedObstacle, ...]
    # Each workaround that gave wrong outputs with no error, with the models that it did so for.
    misleading: dict[str, tuple[str, ...]]


def between(record: Record, old: str, new: str) -> Changes:
    """Say what the new release makes of each kind of file from the old."""
    folders = (folder_of(layer.suite.results, SURVEY) for layer in record.layers)
    if not any((folder / f"{new}.json").exists() for folder in folders):
        return Changes(())  # It would be a waste to build the index for this.
    formats, risks = all_pairs(record).get(old, {}).get(new, ([], []))
    return Changes(
        tuple(map(ComparedFormat.model_validate, formats)),
        list(map(UpgradeRisk.model_validate, risks)),
    )


def all_pairs(record: Record) -> Tables:
    """Get the formats and the risks, by the saving and the loading release."""
    return record.index_of(SURVEY).tables("changes of models", _build)


def _build(suite: Suite) -> Tables:
    from tfrepro.record.surveys.models import comparing  # Only building the index needs it.

    return comparing.all_pairs(Record(suite).models)
