"""The two ways to start a trial. Each gives the supervisor something to poll for an exit code."""

from __future__ import annotations

import os
import select
import subprocess
import sys

from .protocol import PRELOAD_SECONDS, Command, Trial
from .scratch import Scratch

_LAUNCH = [sys.executable, os.path.join(os.path.dirname(os.path.abspath(__file__)), "launch.py")]


class ForkServerDied(Exception):
    """The fork server has ended, or never finished importing TensorFlow."""


class HarnessGone(Exception):
    """Our standard input has closed: the run was interrupted or killed."""


def wait_for(descriptors: list[int], seconds: float) -> list[int]:
    """Wait until one of the descriptors can be read. Raises `HarnessGone` if the input ends."""
    # The harness sends nothing during a trial, so readable input means that it has closed.
    ready: list[int] = select.select([0, *descriptors], [], [], seconds)[0]
    if 0 in ready:
        raise HarnessGone
    return ready


def _start(
    words: list[str], trial: Trial, scratch: Scratch, stdin: int, stdout: int, stderr: int
) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        words,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        cwd=scratch.cwd(trial),
        env=scratch.environment(trial),
        bufsize=0,
        start_new_session=True,
    )


class FreshProcess:
    """A new process for one trial."""

    def __init__(self, trial: Trial, scratch: Scratch) -> None:
        self.descriptors: list[int] = []
        program = trial.program
        words = program.words if isinstance(program, Command) else [*_LAUNCH, "child", scratch.root]
        with open(scratch.output, "wb") as output, open(scratch.stdout, "wb") as apart:
            pipes = ((apart if trial.keep_stdout else output).fileno(), output.fileno())
            self._process = _start(words, trial, scratch, subprocess.DEVNULL, *pipes)

    def poll(self) -> int | None:
        """Return the exit code, or None while it runs."""
        return self._process.poll()


class ForkServer:
    """A process that has imported TensorFlow, and forks a child for each trial."""

    def __init__(self, trial: Trial, scratch: Scratch) -> None:
        words, pipe = [*_LAUNCH, "forkserver", scratch.root], subprocess.PIPE
        self._process = _start(words, trial, scratch, pipe, pipe, subprocess.DEVNULL)
        assert self._process.stdin and self._process.stdout
        self.pid = self._process.pid
        self._requests = self._process.stdin.fileno()
        self.descriptors = [self._process.stdout.fileno()]
        if self.poll(PRELOAD_SECONDS) is None:
            raise ForkServerDied

    def fork(self) -> ForkServer:
        """Start a child for the trial that waits in the scratch folder."""
        try:
            os.write(self._requests, b"\n")
        except BrokenPipeError:
            raise ForkServerDied from None
        return self

    def poll(self, seconds: float = 0) -> int | None:
        """Return the child's exit code, or None if it still runs after `seconds`."""
        if not wait_for(self.descriptors, seconds):
            return None
        reply = os.read(self.descriptors[0], 64)
        if not reply:
            raise ForkServerDied
        return int(reply)
