# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Memory grows with every step of an eager loop"
# source = "https://github.com/tensorflow/tensorflow/issues/62551"
# upstream = "bug"
# kind = "leak"
# raises = "AssertionError"
# match = 'each step leaks [\d.]+ Python memory blocks'
# trials = 3
#
# [[tool.tfrepro.variants]]
# name = "py3.11"
# python = "3.11"
# tf = ">=2.12,<2.16"
# reason = "Earlier releases have no wheels for Python 3.11, and later ones run on it anyway"
# ///
"""Small Python allocations outlive the eager tensors that they were made for.

On Python 3.11 it happens to tensors built from Python values, such as the constant in x + 1.0.
TensorFlow 2.13 also loses a block for each result of an operation, on older interpreters too.
The script counts the interpreter's memory blocks, which is steadier than resident memory.
"""

import gc
import sys

import tensorflow as tf

STEPS = 2000


def count_up():
    total = tf.zeros([1])
    for _ in tf.range(STEPS):
        total += 1.0
    return total


def blocks_after(loop):
    assert loop()[0] == STEPS
    gc.collect()
    return sys.getallocatedblocks()


def check(loop):
    warm = blocks_after(loop)
    growth = (blocks_after(loop) - warm) / STEPS
    assert growth < 1, f"each step leaks {growth:.1f} Python memory blocks"


def reproduce():
    check(count_up)


def workaround():
    """Move the loop into a tf.function, so that its steps create no eager tensors."""
    check(tf.function(count_up))


if __name__ == "__main__":
    reproduce()
