# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Loading a .keras file loses a legacy optimizer's state, or fails: 'Adam' object has no attribute 'build'"
# source = "https://github.com/tensorflow/tensorflow/issues/61915"
# upstream = "bug"
# raises = "AttributeError"
# match = "'(Adam|SGD|RMSprop|Nadam|Adamax|Adagrad|Adadelta|Ftrl)' object has no attribute 'build'"
#
# [[tool.tfrepro.signatures]]
# raises = "AssertionError"
# match = 'the state of the optimizer was lost'
#
# [[tool.tfrepro.only]]
# tf = ">=2.9"
# reason = "tf.keras.optimizers.legacy arrived in 2.9"
#
# [[tool.tfrepro.variants]]
# name = "tf-keras"
# env = { TF_USE_LEGACY_KERAS = "1" }
# tf = ">=2.16"
# reason = "Before 2.16, tf.keras is Keras 2 already"
# ///
"""The loader of .keras archives calls `build` on the optimizer, and legacy optimizers have none.

From 2.15 it skips the call, so the model loads, but its optimizer starts afresh. Before 2.13 a
.keras path is written as HDF5, and Keras 3 has no legacy optimizers at all.

On Apple silicon Keras 2 swaps in a legacy optimizer by itself, so plain Adam fails there too.
"""

import os
import tempfile

import tensorflow as tf
import numpy as np


def save_and_load(filename, **settings):
    model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
    model.compile(tf.keras.optimizers.legacy.Adam(), "mse")
    model.fit(np.ones((1, 1)), np.zeros((1, 1)), epochs=3, verbose=0)
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, filename)
        model.save(path)
        loaded = tf.keras.models.load_model(path, **settings)
    np.testing.assert_equal(loaded.get_weights(), model.get_weights())
    return model.optimizer, loaded.optimizer


def check(saved, loaded):
    steps = int(loaded.iterations)
    assert steps == 3, f"the state of the optimizer was lost: {steps} iterations, not 3"
    np.testing.assert_equal(loaded.get_weights(), saved.get_weights())


def reproduce():
    check(*save_and_load("model.keras"))


def workaround():
    """If you need only the weights, load with compile=False. The optimizer's state is not restored."""
    save_and_load("model.keras", compile=False)


def workaround_hdf5():
    """To resume training, save to an .h5 file instead."""
    check(*save_and_load("model.h5"))


if __name__ == "__main__":
    reproduce()
