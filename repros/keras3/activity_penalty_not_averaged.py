# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "An activity_regularizer is silently stronger by a factor of the batch size"
# source = "https://github.com/keras-team/keras/issues/22018"
# behaviour = "evaluate: activity_penalty_and_batch_size"
# upstream = "bug"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the penalty was not divided by the batch size'
# ///
"""Keras 2 divides an activity penalty by the size of the batch, as the documentation says.

Keras 3 left that division out, so the penalty of a sparse autoencoder grew with its batches.
"""

import tensorflow as tf


class MeanL1(tf.keras.layers.Layer):
    def call(self, x):
        self.add_loss(tf.reduce_mean(tf.reduce_sum(tf.abs(x), axis=1)))
        return x


def check(layer):
    layer(tf.ones((4, 1)))
    penalty = float(sum(layer.losses))
    assert penalty != 4, "the penalty was not divided by the batch size"
    assert penalty == 1, penalty


def reproduce():
    l1 = tf.keras.regularizers.L1(1.0)
    check(tf.keras.layers.Dense(1, kernel_initializer="ones", activity_regularizer=l1))


def workaround():
    """Add the penalty with add_loss in a layer of your own, as a mean over the batch."""
    check(MeanL1())


if __name__ == "__main__":
    reproduce()
