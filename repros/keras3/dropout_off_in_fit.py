# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Dropout and BatchNormalization are silently off in fit when a model's call has no training argument"
# behaviour = "subclassing: dropout_without_training_argument"
# upstream = "unknown"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'dropout and batch normalization were off during fit'
# ///
"""Keras 3 passes training=True to a subclassed model only if its call method has that argument.

Without it, the layers inside run as in inference: nothing is dropped, and the moving statistics
stay at their initial values. Keras 2 tells the layers that they are training either way.
"""

import tensorflow as tf
import numpy as np


class Net(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.norm = tf.keras.layers.BatchNormalization(momentum=0.5)
        self.dropout = tf.keras.layers.Dropout(0.5)

    def call(self, x):
        return self.dropout(x) + 0 * self.norm(x)


class NetWithTraining(Net):
    def call(self, x, training=False):
        return self.dropout(x, training=training) + 0 * self.norm(x, training=training)


def check(model):
    ones = np.ones((2, 1), "float32")
    model.compile("sgd", "mae")
    # Dropout turns each 1 into 0 or 2, which is an error of 1 either way.
    (loss,) = model.fit(ones, ones, verbose=0).history["loss"]
    mean = model.norm.moving_mean.numpy().item()
    assert (loss, mean) != (0, 0), "dropout and batch normalization were off during fit"
    assert (loss, mean) == (1, 0.5), (loss, mean)


def reproduce():
    check(Net())


def workaround():
    """Give call a training argument, and pass it to the layers."""
    check(NetWithTraining())


if __name__ == "__main__":
    reproduce()
