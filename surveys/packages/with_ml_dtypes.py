# /// script
# [tool.tfrepro]
# package = "ml-dtypes"
# title = "ml-dtypes"
# oldest = "0.1"
# ///
"""Compute in bfloat16 in TensorFlow, in Keras and in NumPy."""

import numpy as np
import tensorflow as tf

# isort: split
import ml_dtypes

halves = tf.cast([[0.5, 1.5]], tf.bfloat16)
doubled = (halves + halves).numpy().astype("float32").astype(ml_dtypes.bfloat16)
assert doubled.astype("float32").tolist() == [[1, 3]]
assert tf.constant(halves.numpy()).dtype == tf.bfloat16
assert tf.keras.layers.Dense(1)(np.ones((1, 2), "float32")).shape == (1, 1)
