# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "evaluate silently returns the metrics of several outputs in another order"
# behaviour = "several_inputs: order_of_results_for_two_outputs"
# upstream = "unknown"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the metrics of the two outputs changed places'
# ///
"""Keras 2 lists the metrics in the order of the outputs. Keras 3 sorts them by name.

Code that unpacks the list from evaluate then reports one output's metric as another's.
"""

import tensorflow as tf
import numpy as np


def evaluate(**options):
    inputs = tf.keras.Input((1,))
    price = tf.keras.layers.Dense(1, kernel_initializer="zeros", name="price")(inputs)
    age = tf.keras.layers.Dense(1, kernel_initializer="zeros", name="age")(inputs)
    model = tf.keras.Model(inputs, [price, age])
    model.compile("sgd", ["mae", "mae"], metrics=[["mse"], ["mse"]])
    x = np.ones((1, 1))
    return model.evaluate(x, [10 * x, 2 * x], verbose=0, **options)


def check(price_mse, age_mse):
    assert (price_mse, age_mse) != (4, 100), "the metrics of the two outputs changed places"
    assert (price_mse, age_mse) == (100, 4), (price_mse, age_mse)


def reproduce():
    *losses, price_mse, age_mse = evaluate()
    check(price_mse, age_mse)


def workaround():
    """Pass return_dict=True, and read the results by name."""
    results = evaluate(return_dict=True)
    check(results["price_mse"], results["age_mse"])


if __name__ == "__main__":
    reproduce()
