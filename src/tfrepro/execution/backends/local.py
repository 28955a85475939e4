"""The local backend: virtual environments in the user's cache."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from tfrepro.environments import cuda, folders, installer, interpreters, platforms
from tfrepro.environments.locks.format import Lock, Pin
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

    def has_python(self, version: str) -> bool:
        """Say whether the interpreter is in the cache."""
        return folders.exists(interpreters.folder_for(version))

    def downloaded(self) -> set[Pin] | None:
        """List the packages in the download cache, unless this run does without it."""
        return installer.downloaded() if self._keep_downloads else None

    @contextmanager
    def install(self, lock: Lock, similar: Lock | None = None) -> Iterator[Installation]:
        """Install the environment if need be, and keep it from being pruned during the block."""
        with folders.in_use(installer.folder_for(lock)):
            folder = installer.install(lock, similar, keep_downloads=self._keep_downloads)
            python = folder / "bin" / "python"
            env = venv_environment(python) | (cuda.local_settings() if lock.is_cuda else {})
            env = cuda.with_libraries(env, lock, folder)
            yield Installation(partial(ProcessChannel, python, env), folder / "tfrepro-health.json")

    def recycle(self, old: Lock, new: Lock) -> None:
        """Give up the environment of `old`, swapping its packages to make that of `new`."""
        installer.convert(old, new, keep_downloads=self._keep_downloads)
        self.drop(old)

    def drop(self, lock: Lock) -> None:
        """Delete the environment, unless another run is using it."""
        folders.remove(installer.folder_for(lock))

    def close(self) -> None:
        """Do nothing, since all that it makes is kept in the cache."""
