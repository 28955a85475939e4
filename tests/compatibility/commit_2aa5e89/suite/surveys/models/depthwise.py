"""A depthwise convolution, as in MobileNet."""

import tensorflow as tf


def build_model():
    layers = tf.keras.layers
    return tf.keras.Sequential(
        [
            tf.keras.Input((5, 5, 2)),
            layers.DepthwiseConv2D(3),
            layers.GlobalAveragePooling2D(),
        ]
    )
