"""Dense layers with dropout."""

import tensorflow as tf


def build_model():
    layers = tf.keras.layers
    return tf.keras.Sequential(
        [
            tf.keras.Input((4,)),
            layers.Dense(3, activation="tanh"),
            layers.Dropout(0.5),
            layers.Dense(2, activation="softmax"),
        ]
    )
