"""The script that `tfrepro new` starts a repro from."""

TEMPLATE = '''\
# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "TODO: what the user sees, in one line"
# source = "TODO: the address of the public report"
# upstream = "bug"  # or "intended", or "usage"
# raises = "ValueError"
# match = 'TODO: a pattern that only this error matches'
# ///
"""TODO: the cause, in a few lines."""

import tensorflow as tf


def reproduce():
    # Do what fails, then assert the right outcome: this must return only when the bug is absent.
    raise NotImplementedError(f"TODO: write the repro, and try it on {tf.__version__}")


def workaround():
    """TODO: the advice, in a sentence."""
    raise NotImplementedError("TODO: do the same job in the way that avoids the bug")


if __name__ == "__main__":
    reproduce()
'''
