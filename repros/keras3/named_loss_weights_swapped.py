# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "loss_weights given by name are silently applied to the wrong outputs"
# behaviour = "several_inputs: loss_weights_by_name"
# upstream = "unknown"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'each output got the loss weight of the other'
# ///
"""Beside a list of losses, Keras 3 flattens a dict of loss_weights in alphabetical order.

It then pairs the weights with the outputs by position, whatever the outputs are named.
"""

import tensorflow as tf
import numpy as np


def check(loss_weights):
    inputs = tf.keras.Input((1,))
    price = tf.keras.layers.Dense(1, kernel_initializer="zeros", name="price")(inputs)
    age = tf.keras.layers.Dense(1, kernel_initializer="zeros", name="age")(inputs)
    model = tf.keras.Model(inputs, [price, age])
    model.compile("sgd", ["mae", "mae"], loss_weights=loss_weights)
    x = np.ones((1, 1))
    total = model.evaluate(x, [10 * x, x], return_dict=True, verbose=0)["loss"]
    assert total != 2 * 10 + 5 * 1, "each output got the loss weight of the other"
    assert total == 5 * 10 + 2 * 1, total


def reproduce():
    check({"price": 5.0, "age": 2.0})


def workaround():
    """Give loss_weights as a list, in the order of the outputs."""
    check([5.0, 2.0])


if __name__ == "__main__":
    reproduce()
