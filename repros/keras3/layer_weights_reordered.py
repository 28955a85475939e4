# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "set_weights silently puts a list from Keras 2 into the wrong variables of a custom layer"
# behaviour = "subclassing: order_of_own_and_inner_weights"
# upstream = "unknown"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the weights went into the wrong variables'
# ///
"""In Keras 2, a layer lists all its trainable weights first, and then all the others.

Keras 3 lists them sublayer by sublayer. For a block with several BatchNormalization layers the
shapes still fit, so a list that was saved from get_weights loads into other variables.
"""

import tensorflow as tf
import numpy as np


class Block(tf.keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.first = tf.keras.layers.BatchNormalization()
        self.second = tf.keras.layers.BatchNormalization()

    def call(self, x):
        return self.second(self.first(x))


def check(load):
    block = Block()
    block(tf.ones((1, 1)))
    # The gamma and beta of each layer, and then the mean and variance of each.
    load(block, [np.array([value], "float32") for value in range(1, 9)])
    first = [weight.item() for weight in block.first.get_weights()]
    assert first != [1, 2, 3, 4], "the weights went into the wrong variables"
    assert first == [1, 2, 5, 6], first


def assign_in_old_order(layer, values):
    for weight, value in zip(layer.trainable_weights + layer.non_trainable_weights, values):
        weight.assign(value)


def reproduce():
    check(Block.set_weights)


def workaround():
    """Assign the values to the layer's trainable_weights + non_trainable_weights."""
    check(assign_in_old_order)


if __name__ == "__main__":
    reproduce()
