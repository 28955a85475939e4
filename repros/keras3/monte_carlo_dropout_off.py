# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Dropout called with training=True is silently off in predict, so Monte Carlo samples are all equal"
# source = "https://github.com/keras-team/keras/pull/23364"
# behaviour = "predict: predict_with_dropout_forced_on"
# upstream = "bug"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'dropout was off despite training=True'
# ///
"""A functional model replaces the training argument that a layer was called with by its own.

predict passes training=False, so the dropout that should stay on is off, and the uncertainty that
is estimated from repeated predictions is zero.
"""

import tensorflow as tf
import numpy as np


class AlwaysDropout(tf.keras.layers.Dropout):
    def call(self, inputs, training=None):
        return super().call(inputs, training=True)


def check(dropout):
    inputs = tf.keras.Input((1,))
    model = tf.keras.Model(inputs, dropout(inputs, training=True))
    output = model.predict(np.ones((1, 1)), verbose=0).item()
    assert output != 1, "dropout was off despite training=True"
    assert output in (0, 2), output


def reproduce():
    check(tf.keras.layers.Dropout(0.5))


def workaround():
    """Subclass Dropout, and have its call always pass training=True."""
    check(AlwaysDropout(0.5))


if __name__ == "__main__":
    reproduce()
