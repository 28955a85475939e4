"""Running the tools that build environments, so that an interrupt can stop them from any thread."""

import os
import signal
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from tfrepro.errors import HarnessError

_guard = threading.Lock()
_stoppers: set[Callable[[], None]] = set()
_interrupted = threading.Event()


@contextmanager
def stoppable(stop: Callable[[], None]) -> Iterator[None]:
    """Have `stop_all` call `stop` for as long as the block runs."""
    with _guard:
        _stoppers.add(stop)
    try:
        if _interrupted.is_set():
            stop()
            raise HarnessError("interrupted")
        yield
    finally:
        with _guard:
            _stoppers.discard(stop)


@contextmanager
def stop_all() -> Iterator[None]:
    """Stop what is running, and whatever starts before the block ends."""
    _interrupted.set()
    with _guard:
        stoppers = list(_stoppers)
    for stop in stoppers:
        stop()
    try:
        yield
    finally:
        _interrupted.clear()


def run(
    command: Sequence[str | Path], *, env: Mapping[str, str], cwd: Path
) -> subprocess.CompletedProcess[str]:
    with started(command, env=env, cwd=cwd, output=subprocess.PIPE) as process:
        stdout, stderr = process.communicate()
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


@contextmanager
def started(
    command: Sequence[str | Path],
    *,
    env: Mapping[str, str],
    cwd: Path,
    output: int = subprocess.DEVNULL,
) -> Iterator[subprocess.Popen[str]]:
    """A process that runs beside the block, and is killed if it would outlast it."""
    with subprocess.Popen(
        command,
        env=env,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as process:

        def stop() -> None:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

        try:
            with stoppable(stop):
                yield process
        finally:
            stop()
