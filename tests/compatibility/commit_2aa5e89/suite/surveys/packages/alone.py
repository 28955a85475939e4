# /// script
# [tool.tfrepro]
# package = "tensorflow"
# title = "TensorFlow"
# ///
"""Train a model, save it and load it again."""

import numpy as np
import tensorflow as tf

x = np.arange(12, dtype="float32").reshape(4, 3)
model = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(1)])
model.compile("adam", tf.keras.losses.MeanSquaredError())
model.fit(tf.data.Dataset.from_tensor_slices((x, x[:, :1])).batch(2), verbose=0)
model.save("model.keras")
np.testing.assert_allclose(tf.keras.models.load_model("model.keras")(x), model(x))
