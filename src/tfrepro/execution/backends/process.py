"""A worker that is a process on this machine."""

import os
import socket
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from tfrepro import worker
from tfrepro.worker.scratch import wipe

LAUNCHER = Path(worker.__file__).with_name("launch.py")


def clean_environment(python: Path) -> dict[str, str]:
    """List a script's variables. It gets none of the user's, since it may come from a stranger."""
    return {"PATH": f"{python.parent}{os.pathsep}{os.defpath}", "LANG": "C.UTF-8"}


def venv_environment(python: Path) -> dict[str, str]:
    """List the variables for a worker in one of our environments, keeping the choice of GPUs."""
    env = clean_environment(python) | {"PYTHONNOUSERSITE": "1"}
    # A cluster's scheduler assigns GPUs with this.
    if cards := os.environ.get("CUDA_VISIBLE_DEVICES"):
        env["CUDA_VISIBLE_DEVICES"] = cards
    return env


class ProcessChannel:
    """A new worker process, reached through a socket on its standard input and output."""

    def __init__(self, python: Path, env: Mapping[str, str]) -> None:
        self._scratch = tempfile.mkdtemp(prefix="tfrepro-")
        self._socket, far_end = socket.socketpair()
        try:
            self._process = subprocess.Popen(
                [python, LAUNCHER, "supervisor", self._scratch],
                stdin=far_end.fileno(),
                stdout=far_end.fileno(),
                stderr=subprocess.PIPE,
                cwd="/",
                env=env,
                # Ctrl-C goes to the harness alone, so that no script is seen to die of it.
                start_new_session=True,
            )
        except OSError:
            self._socket.close()
            wipe(self._scratch)
            raise
        finally:
            far_end.close()

    def send(self, data: bytes) -> None:
        """Write all of `data` to the worker."""
        self._socket.sendall(data)

    def receive(self, size: int, seconds: float) -> bytes:
        """Read up to `size` bytes, or none if the worker has gone. May raise `TimeoutError`."""
        self._socket.settimeout(seconds)
        return self._socket.recv(size)

    def hang_up(self) -> None:
        """End the worker's input, which stops it."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> str:
        """Stop the worker, remove its processes and files, and return its standard error."""
        self.hang_up()
        self._socket.close()
        try:
            errors = self._process.communicate(timeout=15)[1]
        except subprocess.TimeoutExpired:
            self._process.kill()
            errors = self._process.communicate()[1]
        # The supervisor has killed all of its descendants only on Linux, and only if it exited
        # cleanly.
        if self._process.returncode or not psutil.LINUX:
            self._kill_strays()
        wipe(self._scratch)
        return errors.decode(errors="replace")

    def _kill_strays(self) -> None:
        """End the processes that this worker started, known by the home folder it gave them."""
        strays = []
        for process in psutil.process_iter(["environ"]):
            variables = process.info["environ"] or {}
            if variables.get("HOME", "").startswith(f"{self._scratch}/"):
                strays.append(process)
        for process in strays:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(strays, timeout=2)
