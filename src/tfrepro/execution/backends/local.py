"""Virtual environments in the user's cache."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from tfrepro.environments import bytecode, cuda, folders, installer, inventory, layout, platforms
from tfrepro.environments.locks.format import Lock
from tfrepro.execution.backends.base import Installation
from tfrepro.execution.backends.client import Worker
from tfrepro.execution.backends.head_start import HeadStart
from tfrepro.execution.backends.process import ProcessChannel, venv_environment


class LocalBackend:
    name = "local"

    def __init__(self, *, keep_downloads: bool = True, head_start: HeadStart | None = None) -> None:
        self.platform = platforms.current()
        self._keep_downloads = keep_downloads
        self._head_start = head_start

    def cards(self) -> list[cuda.Gpu]:
        return cuda.local_gpus()

    def has(self, lock: Lock) -> bool:
        return folders.exists(installer.folder_for(lock))

    @contextmanager
    def install(self, lock: Lock, similar: Lock | None = None) -> Iterator[Installation]:
        with folders.in_use(installer.folder_for(lock)), ExitStack() as stack:
            folder = installer.install(lock, keep_downloads=self._keep_downloads)
            python = folder / "bin" / "python"
            env = cuda.with_libraries(venv_environment(python), lock, folder)

            def start() -> ProcessChannel:
                stack.enter_context(bytecode.first_import(folder, lock.tf))
                return ProcessChannel(python, env)

            def take_worker() -> Worker | None:
                return self._head_start.take(folder, env) if self._head_start else None

            yield Installation(start, folder / layout.HEALTH_FILE, take_worker)

    def drop(self, lock: Lock) -> None:
        inventory.remove([installer.folder_for(lock)])
