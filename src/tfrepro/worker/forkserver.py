"""Imports TensorFlow once, then forks a child for each line that the supervisor sends.

It preloads nothing else: touching `tf.keras` would fix the choice of Keras for every child.
"""

from __future__ import annotations

import importlib
import os
import sys
import tempfile
from contextlib import suppress

from . import child
from .scratch import Scratch


def main(root: str) -> None:
    """Answer each request with the child's exit code, or minus the signal that ended it."""
    requests, replies = os.dup(0), os.dup(1)
    _redirect(os.devnull, 0, 1)
    importlib.import_module("tensorflow")
    os.write(replies, b"0\n")
    while os.read(requests, 1):
        pid = os.fork()
        if pid == 0:
            status = 1
            try:
                os.close(requests)
                os.close(replies)
                status = _run_trial(Scratch(root))
            finally:
                # Skip Python's normal shutdown, which with TensorFlow loaded takes longer than most
                # repros.
                os._exit(status & 0xFF)
        status = os.waitpid(pid, 0)[1]
        code = -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
        os.write(replies, b"%d\n" % code)
    os._exit(0)


def _run_trial(scratch: Scratch) -> int:
    # A script that signals its process group must not reach the server.
    os.setsid()
    _redirect(scratch.output, 1, 2)
    # Python reseeds its own generator after a fork; NumPy does not.
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    tempfile.tempdir = None
    status = child.run(scratch)
    with suppress(Exception):
        sys.stdout.flush()
        sys.stderr.flush()
    return status


def _redirect(path: str, *descriptors: int) -> None:
    opened = os.open(path, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(opened, descriptor)
    os.close(opened)
