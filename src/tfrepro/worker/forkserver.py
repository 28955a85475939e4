"""Imports TensorFlow once, then starts a forked child for each line that the supervisor sends.

It preloads nothing else: touching `tf.keras` would fix the choice of Keras for every child.
"""

from __future__ import annotations

import gc
import importlib
import os
import select
import sys
import tempfile
from contextlib import suppress
from functools import partial
from typing import NoReturn

from . import child
from .pages import WrittenPages
from .scratch import Scratch


def main(root: str) -> None:
    requests, replies = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    # Nearly all that the import makes stays alive, so collecting meanwhile is wasted time.
    gc.disable()
    importlib.import_module("tensorflow")
    # Or each child's first collection would copy every page that TensorFlow's objects are on.
    gc.freeze()
    gc.enable()
    stand_by = partial(_Standby, Scratch(root), WrittenPages(), (requests, replies))
    following = stand_by()
    os.write(replies, b"0\n")
    while os.read(requests, 1):
        current = following
        current.start()
        following = stand_by()
        os.write(replies, f"{current.wait()}\n".encode())
    os._exit(0)


class _Standby:
    """A child that is forked while the trial before it runs, and waits for its turn.

    Until then it stays in the server's process group, which the supervisor leaves alone.
    """

    def __init__(self, scratch: Scratch, pages: WrittenPages, unwanted: tuple[int, ...]) -> None:
        turn, self._starter = os.pipe()
        self._pid = os.fork()
        if self._pid == 0:
            for descriptor in (*unwanted, self._starter):
                os.close(descriptor)
            _be_child(turn, scratch, pages)
        os.close(turn)

    def start(self) -> None:
        os.write(self._starter, b"\n")
        os.close(self._starter)

    def wait(self) -> int:
        status = os.waitpid(self._pid, 0)[1]
        return -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)


def _be_child(turn: int, scratch: Scratch, pages: WrittenPages) -> NoReturn:
    status = 1
    try:
        for _ in pages.copy():
            if select.select([turn], [], [], 0)[0]:
                break
        # Nothing comes if the server has ended.
        if os.read(turn, 1):
            os.close(turn)
            status = _run_trial(scratch)
            pages.note()
    finally:
        # An orderly shutdown with TensorFlow loaded costs more than most repros do.
        os._exit(status & 0xFF)


def _run_trial(scratch: Scratch) -> int:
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
