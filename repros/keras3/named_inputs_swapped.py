# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "A dict of features is silently fed to a list of named inputs in the wrong order"
# source = "https://github.com/keras-team/keras/issues/20070"
# behaviour = "several_inputs: dict_for_list_of_inputs"
# upstream = "bug"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'each input got the values of the other'
# ///
"""Some releases of Keras 3 flatten a dict of features in the alphabetical order of its keys.

They then pair it with a list of inputs by position, whatever the inputs are named.
"""

import tensorflow as tf


def check(features):
    price, cost = tf.keras.Input((1,), name="price"), tf.keras.Input((1,), name="cost")
    model = tf.keras.Model([price, cost], tf.keras.layers.Subtract()([price, cost]))
    profit = model(features).numpy().item()
    assert profit != 1 - 5, "each input got the values of the other"
    assert profit == 5 - 1, profit


def reproduce():
    check({"price": tf.constant([[5.0]]), "cost": tf.constant([[1.0]])})


def workaround():
    """Pass a list, in the order of the model's inputs."""
    check([tf.constant([[5.0]]), tf.constant([[1.0]])])


if __name__ == "__main__":
    reproduce()
