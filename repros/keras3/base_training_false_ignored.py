# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Fine-tuning silently updates the BatchNormalization of a base that was called with training=False"
# source = "https://github.com/keras-team/keras/issues/20285"
# behaviour = "subclassing: base_called_with_training_false"
# upstream = "bug"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the moving mean was updated despite training=False'
# ///
"""Fine-tuning code calls base(inputs, training=False) to keep the pretrained statistics.

A functional model replaces that argument by its own, which is True in fit. Once the base is
unfrozen, it normalizes with each batch's statistics and overwrites the pretrained ones.
"""

import tensorflow as tf
import numpy as np


class InferenceOnly(tf.keras.layers.Layer):
    def __init__(self, base):
        super().__init__()
        self.base = base

    def call(self, x):
        return self.base(x, training=False)


def check(apply):
    norm = tf.keras.layers.BatchNormalization(momentum=0.5)
    base = tf.keras.Sequential([tf.keras.Input((1,)), norm])
    inputs = tf.keras.Input((1,))
    model = tf.keras.Model(inputs, apply(base, inputs))
    model.compile("sgd", "mae")
    x = np.array([[2.0], [6.0]])
    model.train_on_batch(x, x + 1)
    mean = norm.moving_mean.numpy().item()
    assert mean != 2, "the moving mean was updated despite training=False"
    assert mean == 0, mean
    assert norm.beta.numpy().item() > 0, "the base was not fine-tuned"


def reproduce():
    check(lambda base, x: base(x, training=False))


def workaround():
    """Wrap the base in a layer of your own, whose call passes training=False to it."""
    check(lambda base, x: InferenceOnly(base)(x))


if __name__ == "__main__":
    reproduce()
