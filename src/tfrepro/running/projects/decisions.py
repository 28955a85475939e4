"""What was decided about a project's versions on one release, and why."""

from dataclasses import dataclass
from typing import Literal

from tfrepro.formats import Model

# `release`: it is TensorFlow, or comes with it. `forced`: by `--with`. `survey`: it was seen to
# fail. `conflict`: it cannot be installed. `import`: it installs, and does not import.
MoveReason = Literal["release", "forced", "survey", "conflict", "import"]


class Why(Model):
    """Why a package could not stay at the version that the project asks for."""

    reason: MoveReason
    cause: str = ""


class Decisions(Model):
    """What took a resolver and trials to find out, and is therefore cached."""

    # The packages whose bounds do not hold on this release.
    given_up: dict[str, Why] = {}
    # The locked versions that uv is asked to prefer, and the packages that have lost theirs.
    preferred: dict[str, str] = {}
    unlocked: dict[str, Why] = {}
    # The import error for which NumPy is held below 2, if it is.
    needs_numpy_1: str | None = None

    def giving_up(self, more: dict[str, Why]) -> "Decisions":
        """Copy the decisions, with the bounds of these packages given up as well."""
        return self.model_copy(update={"given_up": self.given_up | more})

    def unlocking(self, more: dict[str, Why]) -> "Decisions":
        """Copy the decisions, with the locked versions of these packages given up as well."""
        preferred = {name: v for name, v in self.preferred.items() if name not in more}
        return self.model_copy(update={"unlocked": self.unlocked | more, "preferred": preferred})

    def preferring(self, more: dict[str, str]) -> "Decisions":
        """Copy the decisions, with these locked versions preferred as well."""
        return self.model_copy(update={"preferred": self.preferred | more})


@dataclass(frozen=True)
class Move:
    """A package that is not at a version that the project, or the release, would have had."""

    package: str
    asked: str
    version: str
    why: Why
