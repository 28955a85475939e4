# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "One sample weight for each sequence is applied to the time steps instead"
# behaviour = "weighting: weight_for_each_sequence"
# upstream = "unknown"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the weights were applied to the steps'
# ///
"""A loss over sequences has the shape (batch, steps), and the sample weights have (batch,).

Keras 2 adds an axis to the weights. Keras 3 multiplies the two as they are, which aligns the
weights with the steps. That is silent when the batch size equals the number of steps, and a shape
error otherwise.
"""

import tensorflow as tf
import numpy as np


def check(weights):
    dense = tf.keras.layers.Dense(1, kernel_initializer="zeros")
    model = tf.keras.Sequential([tf.keras.Input((2, 1)), dense])
    model.compile("sgd", "mae")
    y = np.array([[[1.0], [3.0]], [[9.0], [9.0]]])
    loss = model.test_on_batch(y, y, sample_weight=weights)
    assert loss != (1 + 9) / 4, "the weights were applied to the steps"
    assert loss == (1 + 3) / 4, loss


def reproduce():
    check(np.array([1.0, 0.0]))


def workaround():
    """Repeat each sequence's weight for all its steps, to the shape (batch, steps)."""
    check(np.array([[1.0, 1.0], [0.0, 0.0]]))


if __name__ == "__main__":
    reproduce()
