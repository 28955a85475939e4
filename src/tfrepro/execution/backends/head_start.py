"""Importing TensorFlow in a cached environment while the harness still reads its own files.

The environment is a guess: the one that the last run with the same `--tf` began in. Its worker is
handed over only if the plan asks for that very build. This module imports little, or there would
be no time to gain.
"""

import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from tfrepro import cache
from tfrepro.environments import folders, layout
from tfrepro.execution.backends.client import Worker
from tfrepro.execution.backends.process import ProcessChannel, venv_environment
from tfrepro.hashing import digest


class HeadStart:
    def __init__(self, tf: str | None) -> None:
        self._guess = cache.root() / "runs" / f"{digest(tf or '')}.first"
        self._asked = threading.Lock()
        self._worker: Worker | None = None
        # Whatever is wrong with the cache, the run itself will mend or report.
        with suppress(OSError, ValueError):
            folder = layout.root() / self._guess.read_text()
            python = folder / "bin" / "python"
            env = venv_environment(python)
            self._setting = _setting(folder, env)
            self._worker = Worker(lambda: ProcessChannel(python, env))
            self._worker.preload()

    def take(self, folder: Path, env: Mapping[str, str]) -> Worker | None:
        """The worker, for the first who asks. `folder` has been checked, or built again, by now."""
        if not self._asked.acquire(blocking=False):
            return None
        if self._worker and self._setting == _setting(folder, env):
            return self._worker
        self.close()
        with suppress(OSError):
            self._guess.parent.mkdir(exist_ok=True)
            self._guess.write_text(folder.name)
        return None

    def close(self) -> None:
        if self._worker:
            self._worker.close()


def _setting(folder: Path, env: Mapping[str, str]) -> object:
    interpreters = sorted(cache.root().glob("pythons/[0-9]*"))
    return folder, env, [folders.built_at(built) for built in (folder, *interpreters)]
