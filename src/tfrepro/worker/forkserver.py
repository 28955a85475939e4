"""Imports TensorFlow once, then starts a forked child for each line that the supervisor sends.

It preloads nothing else: touching `tf.keras` would fix the choice of Keras for every child.
"""

from __future__ import annotations

import gc
import importlib
import os
from functools import partial

from .forked import ForkedChild
from .pages import WrittenPages
from .scratch import Scratch


def main(root: str) -> None:
    requests, replies = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    os.close(nothing)
    # Nearly all that the import makes stays alive, so collecting meanwhile is wasted time.
    gc.disable()
    importlib.import_module("tensorflow")
    # Or each child's first collection would copy every page that TensorFlow's objects are on.
    gc.freeze()
    gc.enable()
    fork = partial(ForkedChild, Scratch(root), WrittenPages(), (requests, replies))
    previous, following = None, fork()
    os.write(replies, b"0\n")
    while os.read(requests, 1):
        current = following
        current.start()
        following = fork()
        if previous:
            previous.reap()
        os.write(replies, f"{current.wait()}\n".encode())
        previous = current
    os._exit(0)
