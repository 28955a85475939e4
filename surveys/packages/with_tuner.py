# /// script
# [tool.tfrepro]
# package = "keras-tuner"
# title = "KerasTuner"
# add-on = true
# keras-2 = true
# oldest = "1.0"
# # A search imports TensorBoard, which TensorFlow does not bring from 2.21.
# needs = { "<1.5" = ["tensorboard"] }
# ///
"""Search one trial, and get its model back."""

import numpy as np
import tensorflow as tf

# isort: split
import keras_tuner


def build(hp):
    units = hp.Int("units", 1, 4)
    model = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(units)])
    model.compile("sgd", "mse")
    return model


x = np.ones((4, 3), "float32")
tuner = keras_tuner.RandomSearch(build, objective="loss", max_trials=1, directory="search")
tuner.search(x, x[:, :1], verbose=0)
assert tuner.get_best_models()[0](x).shape[0] == 4
