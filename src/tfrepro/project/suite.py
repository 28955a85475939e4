"""A suite: the repros, matrix, locks and results that a command works on."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tfrepro.errors import InputError

if TYPE_CHECKING:
    from tfrepro.project.catalogue.loader import Catalogue
    from tfrepro.project.catalogue.repro import Repro
    from tfrepro.project.matrix.model import Matrix


@cache
def bundled_root() -> Path:
    """Find the suite that ships with tfrepro: inside the wheel, or around a source checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parents[1]


@dataclass(frozen=True)
class Suite:
    """A folder with `repros/`. Each of its files is read once, when it is first needed."""

    root: Path
    writable: bool = False

    @classmethod
    def find(cls, start: Path | None = None) -> "Suite":
        """Find the nearest folder that has `repros/`, or else the bundled suite, read-only."""
        start = (start or Path.cwd()).resolve()
        for folder in (start, *start.parents):
            if (folder / "repros").is_dir():
                return cls(folder, writable=True)
        return cls(bundled_root())

    @classmethod
    def own(cls) -> "Suite":
        """Find the suite around the working directory, for a command that writes to it."""
        if not (suite := cls.find()).writable:
            raise InputError(
                "there is no repros/ folder here",
                "go to a suite, such as a clone of tfrepro, or start one with `tfrepro new ID`",
            )
        return suite

    @property
    def is_bundled(self) -> bool:
        """Whether this is the suite that ships with tfrepro."""
        return self.root == bundled_root()

    @property
    def results(self) -> Path:
        """The folder of the record."""
        return self.root / "results"

    def surveys(self, name: str) -> Path:
        """Find the folder of a survey's probes: the suite's own, or else the bundled one."""
        own = self.root / "surveys" / name
        return own if own.is_dir() else bundled_root() / "surveys" / name

    @cached_property
    def matrix(self) -> "Matrix":
        """The suite's own matrix, or else the bundled one."""
        from tfrepro.project.matrix.loader import load_matrix  # Slow to import.

        own = self.root / "matrix.yaml"
        return load_matrix(own if own.exists() else bundled_root() / "matrix.yaml")

    @cached_property
    def catalogue(self) -> "Catalogue":
        """What `repros/` holds, files that cannot be read included."""
        from tfrepro.project.catalogue.loader import load_catalogue  # Slow to import.

        return load_catalogue(self.root / "repros")

    @property
    def repros(self) -> list["Repro"]:
        """Every repro. Raises `InputError` if one cannot be read."""
        return self.catalogue.select([])
