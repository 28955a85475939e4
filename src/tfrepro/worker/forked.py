"""One child of the fork server, from before its trial until after it.

Forking a process that holds TensorFlow, and freeing its memory again, take half as long as a quick
repro. So a child is forked while the trial before it runs, and freed while the next one does.
"""

from __future__ import annotations

import mmap
import os
import select
import signal
import sys
import tempfile
from contextlib import suppress
from typing import NoReturn

from . import child
from .pages import WrittenPages
from .scratch import Scratch


class ForkedChild:
    def __init__(self, scratch: Scratch, pages: WrittenPages, unwanted: tuple[int, ...]) -> None:
        # Where the child leaves its status, as text, if it stops itself instead of exiting.
        self._status = mmap.mmap(-1, 3)
        self._is_reaped = False
        turn, self._starter = os.pipe()
        self._pid = os.fork()
        if self._pid == 0:
            for descriptor in (*unwanted, self._starter):
                os.close(descriptor)
            self._live(turn, scratch, pages)
        os.close(turn)

    def start(self) -> None:
        os.write(self._starter, b"\n")
        os.close(self._starter)

    def wait(self) -> int:
        """The exit code, or minus the signal. After this the child runs no more code."""
        while True:
            status = os.waitpid(self._pid, os.WUNTRACED)[1]
            if not os.WIFSTOPPED(status):
                break
            if self._status[0]:
                os.kill(self._pid, signal.SIGKILL)
                return int(self._status[:])
        self._is_reaped = True
        return -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)

    def reap(self) -> None:
        if not self._is_reaped:
            os.waitpid(self._pid, 0)

    def _live(self, turn: int, scratch: Scratch, pages: WrittenPages) -> NoReturn:
        status, pid = 1, os.getpid()
        try:
            for _ in pages.copy():
                if select.select([turn], [], [], 0)[0]:
                    break
            # Nothing comes if the server has ended.
            if os.read(turn, 1):
                os.close(turn)
                status = _run_trial(scratch) & 0xFF
                pages.note()
                # A port or a lock is only let go after the memory, and the next trial may want it.
                if os.getpid() == pid and sys.platform == "linux" and not _holds_files():
                    self._status[:] = b"%03d" % status
                    os.kill(pid, signal.SIGSTOP)
        finally:
            # An orderly shutdown with TensorFlow loaded costs more than most repros do.
            os._exit(status)


def _run_trial(scratch: Scratch) -> int:
    # This takes it out of the server's process group, where the supervisor has left it alone.
    os.setsid()
    os.chdir(scratch.work)
    output = os.open(scratch.output, os.O_WRONLY)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.close(output)
    # Python reseeds its own generator after a fork; NumPy does not.
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    tempfile.tempdir = None
    status = child.run(scratch)
    with suppress(Exception):
        sys.stdout.flush()
        sys.stderr.flush()
    return status


def _holds_files() -> bool:
    """Besides the standard streams, and /proc/self/cmdline, which TensorFlow leaves open."""
    links = [f"/proc/self/fd/{name}" for name in os.listdir("/proc/self/fd") if int(name) > 2]
    return any(
        os.path.lexists(link) and not os.readlink(link).startswith("/proc/") for link in links
    )
