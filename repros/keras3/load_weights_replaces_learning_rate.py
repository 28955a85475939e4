# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "load_weights silently replaces the learning rate that the model was compiled with"
# behaviour = "export: weights_file_and_learning_rate"
# upstream = "unknown"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the learning rate came from the weights file'
# ///
"""A .weights.h5 file also holds the optimizer's variables, and in Keras 3 the rate is one of them.

A model that is compiled with a small rate for fine-tuning, and then given its weights, trains at
the rate of the run that saved them.
"""

import tempfile

import tensorflow as tf
import numpy as np


def compiled(rate):
    model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
    model.compile(tf.keras.optimizers.SGD(rate), "mae")
    return model


def check(compile_again):
    trained, model = compiled(0.5), compiled(0.125)
    trained.train_on_batch(np.ones((1, 1)), np.ones((1, 1)))
    with tempfile.TemporaryDirectory() as folder:
        trained.save_weights(folder + "/model.weights.h5")
        model.load_weights(folder + "/model.weights.h5")
    if compile_again:
        model.compile(tf.keras.optimizers.SGD(0.125), "mae")
    rate = model.optimizer.learning_rate.numpy()
    assert rate != 0.5, "the learning rate came from the weights file"
    assert rate == 0.125, rate
    assert model.get_weights() == trained.get_weights()


def reproduce():
    check(compile_again=False)


def workaround():
    """Compile with a new optimizer after load_weights."""
    check(compile_again=True)


if __name__ == "__main__":
    reproduce()
