# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "It aborts, and later breaks in another way"
# upstream = "intended"
# signal = "SIGABRT"
# match = 'Check failed: stand-in'
# isolation = "fresh"
# no-workaround = "None is known."
#
# [[tool.tfrepro.signatures]]
# output = 'Check skipped: stand-in'
#
# [[tool.tfrepro.signatures]]
# signal = "SIGSEGV"
#
# [[tool.tfrepro.signatures]]
# hang = true
# match = 'Check pending: stand-in'
# ///
"""A check fails."""

import os

import tensorflow as tf


def reproduce():
    if tf.__version__ == "2.11.0":
        raise KeyError("another error")
    print("Check failed: stand-in", flush=True)
    os.abort()
