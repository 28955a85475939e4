"""The format of the models survey. docs/models.md explains each key."""

from typing import ClassVar

from tfrepro.formats import Model
from tfrepro.project.models.formats import Format
from tfrepro.record.surveys.sheets import Sheet
from tfrepro.verdicts.loads import LoadVerdict


class Loads(Model):
    """One outcome of one loader, with the releases whose files gave it."""

    file: str
    format: Format
    loader: str
    verdict: LoadVerdict
    detail: str = ""
    # With spaces between.
    saved: str


class ModelSheet(Sheet):
    """One model in one release: what that could not save, and how it loaded everyone's files."""

    survey: ClassVar[str] = "models"

    title: str
    not_saved: dict[str, str] = {}
    loads: tuple[Loads, ...] = ()

    def verdicts(self) -> dict[str, str]:
        """Give the verdict on each file with each loader."""
        return {
            f"{each.file} from {saved}, {each.loader}": each.verdict
            for each in self.loads
            for saved in each.saved.split()
        }
