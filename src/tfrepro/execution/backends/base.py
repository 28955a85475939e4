"""What a backend provides."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from tfrepro.environments.cuda import Gpu
from tfrepro.environments.locks.format import Lock, Pin
from tfrepro.execution.backends.client import Channel


@dataclass(frozen=True)
class Installation:
    """An environment that is ready for workers."""

    start: Callable[[], Channel]
    # Where a passed health check is remembered for as long as this very build exists.
    health_file: Path | None


class Backend(Protocol):
    """A place where environments are installed and workers run."""

    name: str
    platform: str

    def has(self, lock: Lock) -> bool:
        """Whether the environment is already built. Quick, and used only for estimates."""

    def has_python(self, version: str) -> bool:
        """Whether that interpreter is already installed. Used only for estimates."""

    def downloaded(self) -> set[Pin] | None:
        """The packages that need no download; None if downloads are not kept. For estimates."""

    def gpus(self) -> list[Gpu]:
        """The GPUs that a worker would get. Raises `Unavailable`, with the cause, for none."""

    def install(
        self, lock: Lock, similar: Lock | None = None
    ) -> AbstractContextManager[Installation]:
        """Build the environment if need be, and keep it from being pruned during the block.

        `similar` has the same Python and TensorFlow, so a backend may build on top of it.
        """

    def recycle(self, old: Lock, new: Lock) -> None:
        """Delete the environment of `old`. A backend may reuse its files to build `new`."""

    def drop(self, lock: Lock) -> None:
        """Delete the environment, unless another run is using it."""

    def close(self) -> None:
        """Delete whatever was to last for one command only."""
