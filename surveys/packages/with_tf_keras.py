# /// script
# [tool.tfrepro]
# package = "tf-keras"
# title = "tf-keras"
# ///
"""Train a Keras 2 model, save it as a SavedModel and load it again."""

import numpy as np
import tf_keras

x = np.arange(12, dtype="float32").reshape(4, 3)
model = tf_keras.Sequential([tf_keras.Input((3,)), tf_keras.layers.Dense(1)])
model.compile("adam", "mse")
model.fit(x, x[:, :1], verbose=0)
model.save("saved")
np.testing.assert_allclose(tf_keras.models.load_model("saved")(x), model(x))
