"""What a cell needs installed."""

import re
from dataclasses import dataclass, replace

from tfrepro.formats import Build, Device, package_name
from tfrepro.hashing import digest
from tfrepro.project.matrix.model import Release

_OPERATOR_WORDS = {"==": "-", "<=": "-le-", ">=": "-ge-", "!=": "-ne-", "<": "-lt-", ">": "-gt-"}


@dataclass(frozen=True)
class EnvironmentSpec:
    release: Release
    python: str
    build: Build = "cpu"
    stack: str | None = None
    # Extras are added as they stood at the cutoff; forced packages overrule it, and everyone else.
    extras: tuple[str, ...] = ()
    forced: tuple[str, ...] = ()

    @classmethod
    def plain(cls, release: Release, device: Device = "cpu") -> "EnvironmentSpec":
        """Describe a release as the matrix gives it, with nothing added."""
        return cls(release, release.python, "cuda" if device == "gpu" else "cpu")

    @property
    def base(self) -> "EnvironmentSpec":
        return replace(self, extras=(), forced=())

    def forcing(self, requirements: tuple[str, ...]) -> "EnvironmentSpec":
        """The same recipe with these forced, in place of any earlier word on those packages."""
        names = {package_name(requirement) for requirement in requirements}
        kept = [r for r in self.forced if package_name(r) not in names]
        extras = tuple(r for r in self.extras if package_name(r) not in names)
        return replace(self, extras=extras, forced=tuple(sorted([*kept, *requirements])))

    @property
    def _additions(self) -> list[str]:
        python = f"py{self.python}" if self.python != self.release.python else None
        return [part for part in (python, self.stack, *self.extras, *self.forced) if part]

    @property
    def label(self) -> str:
        cuda = ["CUDA"] if self.build == "cuda" else []
        return " + ".join([self.release.tf, *cuda, *self._additions])

    @property
    def file_stem(self) -> str:
        stem = "+".join([self.build, *self._additions])
        for operator, word in _OPERATOR_WORDS.items():
            stem = stem.replace(operator, word)
        stem = re.sub(r"[^\w.+-]", "_", stem)
        return stem if len(stem) <= 120 else f"{stem[:100]}+{digest(stem)}"
