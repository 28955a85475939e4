"""A set-up: one release of TensorFlow with one version of Keras."""

from collections.abc import Iterable
from dataclasses import dataclass

from packaging.version import Version

from tfrepro import versions


@dataclass(frozen=True)
class Setup:
    """What a case ran on."""

    tf: str
    keras: str
    # Whether this is the Keras in the release's own lock.
    is_own: bool = True

    @property
    def key(self) -> str:
        """Its name in the stored file, such as `2.16.2` or `2.16.2+3.5.0`. Nightlies share one."""
        column = versions.column(self.tf)
        return column if self.is_own else f"{column}+{versions.column(self.keras)}"

    @property
    def label(self) -> str:
        """Its name for people."""
        return f"TensorFlow {self.tf} with Keras {self.keras}"

    @property
    def is_released(self) -> bool:
        """Whether neither package is a nightly or a release candidate."""
        return not (Version(self.tf).is_prerelease or Version(self.keras).is_prerelease)

    def newer_part(self, earlier: "Setup") -> str:
        """Name the package, or the two, in which this differs from an earlier set-up."""
        if self.tf == earlier.tf:
            return f"Keras {self.keras}"
        # Keras 2 was released with TensorFlow, under the same number.
        if self.keras == earlier.keras or Version(self.keras).major == 2:
            return f"TensorFlow {self.tf}"
        return self.label


def in_order(setups: Iterable[Setup]) -> list[Setup]:
    """Sort set-ups from the oldest to the newest."""
    return sorted(setups, key=lambda setup: (Version(setup.tf), Version(setup.keras), setup.key))
