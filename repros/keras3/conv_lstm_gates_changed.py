# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "ConvLSTM2D silently gives other outputs for the same weights"
# behaviour = "keras.layers.ConvLSTM2D()"
# upstream = "unknown"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the gates use sigmoid'
# ///
"""The default recurrent_activation is hard_sigmoid in Keras 2, and sigmoid in Keras 3.

A model that is built in code and given weights from Keras 2 predicts differently. Asking for
hard_sigmoid by name does not restore it, since the slope of that function changed too.
"""

import tensorflow as tf


def check(**options):
    layer = tf.keras.layers.ConvLSTM2D(1, 1, activation=None, kernel_initializer="ones", **options)
    # For one step of one pixel that is 1, the output is the input gate times the output gate.
    gate = round(layer(tf.ones((1, 1, 1, 1, 1))).numpy().item() ** 0.5, 3)
    assert gate != 0.731, "the gates use sigmoid"
    assert gate == 0.7, gate


def reproduce():
    check()


def workaround():
    """Give the hard_sigmoid formula of Keras 2 as recurrent_activation."""
    check(recurrent_activation=lambda x: tf.clip_by_value(0.2 * x + 0.5, 0.0, 1.0))


if __name__ == "__main__":
    reproduce()
