# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "fit refuses class_weight with a generator: not supported for Python generator inputs"
# behaviour = "weighting: class_weight_with_generator"
# upstream = "unknown"
# raises = "ValueError"
# match = 'class_weight. is not supported for Python generator inputs'
# ///
"""Keras 2 turns a generator into a dataset, and applies class_weight to each of its batches.

Keras 3 does that for arrays, datasets and a PyDataset, but refuses a plain generator.
"""

import tensorflow as tf
import numpy as np

CLASS_WEIGHT = {0: 1.0, 1: 9.0}


def batches():
    while True:
        yield np.ones((1, 1)), np.array([1])


def check(generator, **options):
    dense = tf.keras.layers.Dense(1, kernel_initializer="zeros")
    model = tf.keras.Sequential([tf.keras.Input((1,)), dense])
    model.compile("sgd", "mae")
    history = model.fit(generator, steps_per_epoch=1, verbose=0, **options).history
    assert history["loss"] == [9], history


def reproduce():
    check(batches(), class_weight=CLASS_WEIGHT)


def workaround():
    """Have the generator yield each sample's weight as a third item."""
    check((x, y, np.array([CLASS_WEIGHT[label] for label in y])) for x, y in batches())


if __name__ == "__main__":
    reproduce()
