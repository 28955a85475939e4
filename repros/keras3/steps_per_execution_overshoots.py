# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "With steps_per_execution, an epoch silently trains on more batches than steps_per_epoch"
# behaviour = "data: several_steps_per_execution"
# upstream = "unknown"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the epoch ran on to the end of the execution'
# ///
"""Keras 2 shortens an epoch's last execution to the steps that remain. Keras 3 runs it in full.

On a repeated dataset each epoch takes extra steps, and a learning rate schedule runs ahead.
"""

import tensorflow as tf


def check(steps_per_execution):
    model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
    model.compile("sgd", "mae", steps_per_execution=steps_per_execution)
    data = tf.data.Dataset.from_tensors(([[1.0]], [[1.0]])).repeat()
    model.fit(data, steps_per_epoch=3, verbose=0)
    steps = model.optimizer.iterations.numpy()
    assert steps != 4, "the epoch ran on to the end of the execution"
    assert steps == 3, steps


def reproduce():
    check(steps_per_execution=2)


def workaround():
    """Choose a steps_per_execution that divides steps_per_epoch."""
    check(steps_per_execution=3)


if __name__ == "__main__":
    reproduce()
