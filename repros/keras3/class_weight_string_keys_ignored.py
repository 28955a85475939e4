# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "class_weight is silently ignored when its keys are strings, as after reading it from JSON"
# source = "https://github.com/keras-team/keras/pull/23221"
# behaviour = "weighting: class_weight_from_json"
# upstream = "bug"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the class weights were ignored'
# refusal = "The weights are applied, or a ValueError says that the keys must be class numbers."
# ///
"""Keras 3 looks up each label in class_weight, and uses a weight of 1 if it is not there.

No label equals a string, so the model trains unweighted. Keras 2 refuses such keys, and Keras 3.16
converts them.
"""

import tensorflow as tf
import numpy as np


def check(class_weight):
    dense = tf.keras.layers.Dense(1, kernel_initializer="zeros")
    model = tf.keras.Sequential([tf.keras.Input((1,)), dense])
    model.compile("sgd", "mae")
    loss = model.train_on_batch(np.ones((1, 1)), np.array([1]), class_weight=class_weight)
    assert loss != 1, "the class weights were ignored"
    assert loss == 9, loss


def control():
    check({0: 1.0, 1: 9.0})


def reproduce():
    try:
        check({"0": 1.0, "1": 9.0})
    except ValueError as error:
        assert "Expected `class_weight` to be a dict with keys from 0" in str(error), error
        control()


def workaround():
    """Convert the keys with int."""
    check({int(key): weight for key, weight in {"0": 1.0, "1": 9.0}.items()})


if __name__ == "__main__":
    reproduce()
