"""The local backend: virtual environments in the user's cache."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from tfrepro.environments import cuda, folders, installer, platforms
from tfrepro.environments.locks.format import Lock
from tfrepro.execution.backends.base import Installation
from tfrepro.execution.backends.process import ProcessChannel, venv_environment


class LocalBackend:
    """Runs workers as processes on this machine."""

    name = "local"

    def __init__(self, *, keep_downloads: bool = True) -> None:
        self.platform = platforms.current()
        self._keep_downloads = keep_downloads

    def gpus(self) -> list[cuda.Gpu]:
        """List this machine's GPUs."""
        return cuda.local_gpus()

    def has(self, lock: Lock) -> bool:
        """Say whether the environment is in the cache."""
        return folders.exists(installer.folder_for(lock))

    @contextmanager
    def install(self, lock: Lock, similar: Lock | None = None) -> Iterator[Installation]:
        """Install the environment if need be, and keep it from being pruned during the block."""
        with folders.in_use(installer.folder_for(lock)):
            folder = installer.install(lock, similar, keep_downloads=self._keep_downloads)
            python = folder / "bin" / "python"
            env = cuda.with_libraries(venv_environment(python), lock, folder)
            yield Installation(partial(ProcessChannel, python, env), folder / "tfrepro-health.json")

    def recycle(self, old: Lock, new: Lock) -> None:
        """Give up the environment of `old`, swapping its packages to make that of `new`."""
        installer.convert(old, new, keep_downloads=self._keep_downloads)
        self.drop(old)

    def drop(self, lock: Lock) -> None:
        """Delete the environment, unless another run is using it."""
        folders.remove(installer.folder_for(lock))
