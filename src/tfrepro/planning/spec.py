"""What a script needs installed on one release, before any version is resolved."""

import re
from dataclasses import dataclass, field, replace
from datetime import date

from tfrepro.formats import Build, Device, package_name
from tfrepro.hashing import digest
from tfrepro.project.matrix.model import Release
from tfrepro.project.package_sources import PackageSources

EVERY_PACKAGE = "*"
_MAX_NAMED = 6
_OPERATOR_WORDS = {"==": "-", "<=": "-le-", ">=": "-ge-", "!=": "-ne-", "<": "-lt-", ">": "-gt-"}


@dataclass(frozen=True)
class EnvironmentSpec:
    """What an environment should hold, before its packages are resolved to exact versions."""

    release: Release
    python: str
    build: Build = "cpu"
    stack: str | None = None
    # Extras are resolved as of the cutoff. Forced packages override it, and other packages' bounds.
    extras: tuple[str, ...] = ()
    forced: tuple[str, ...] = ()
    sources: PackageSources = field(default_factory=PackageSources)
    # Versions to keep to where they fit, by the package's name: those of a project's lock.
    preferred: tuple[tuple[str, str], ...] = ()
    # Packages that are not held to the cutoff; `EVERY_PACKAGE` stands for all.
    undated: tuple[str, ...] = ()
    # Packages that are not installed, whatever asks for them: the project under test is one.
    excluded: tuple[str, ...] = ()
    # With `--today`, the date of the run. Nothing is then held to the cutoff, in the base either.
    day: date | None = None

    @classmethod
    def plain(cls, release: Release, device: Device = "cpu") -> "EnvironmentSpec":
        """Describe a release as the matrix gives it, with nothing added."""
        return cls(release, release.python, "cuda" if device == "gpu" else "cpu")

    @property
    def base(self) -> "EnvironmentSpec":
        """The same spec without its extra and forced packages."""
        return EnvironmentSpec(self.release, self.python, self.build, self.stack, day=self.day)

    def forcing(self, requirements: tuple[str, ...]) -> "EnvironmentSpec":
        """Copy the spec with these requirements forced, replacing any for the same packages."""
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
        """A name to show to the user, such as `2.12.1 + CUDA + numpy==1.24.4`."""
        build = {"cpu": [], "full": ["full wheel"], "cuda": ["CUDA"]}[self.build]
        parts = [self.release.tf, *build, *self._additions[:_MAX_NAMED]]
        if len(self._additions) > _MAX_NAMED:
            parts.append(f"{len(self._additions) - _MAX_NAMED} more")
        label = " + ".join(parts)
        return f"{label} as of today" if self.day else label

    @property
    def file_stem(self) -> str:
        """The name of the lock's file without its suffix, shortened with a hash if it is long."""
        stem = "+".join([self.build, *self._additions])
        for operator, word in _OPERATOR_WORDS.items():
            stem = stem.replace(operator, word)
        stem = re.sub(r"[^\w.+-]", "_", stem)
        return stem if len(stem) <= 120 else f"{stem[:100]}+{digest(stem)}"
