# /// script
# [tool.tfrepro]
# package = "tensorflow-hub"
# title = "TensorFlow Hub"
# add-on = true
# keras-2 = true
# oldest = "0.12"
# # It imports pkg_resources, which setuptools 82 dropped.
# needs = { "<=0.16.1" = ["setuptools<82"] }
# ///
"""Put a SavedModel into a Keras model as a `KerasLayer`."""

import tensorflow as tf
import tensorflow_hub as hub


class Double(tf.Module):
    @tf.function(input_signature=[tf.TensorSpec([None, 2])], autograph=False)
    def __call__(self, x):
        return 2 * x


tf.saved_model.save(Double(), "saved")
model = tf.keras.Sequential([tf.keras.Input((2,)), hub.KerasLayer("saved")])
assert model(tf.ones((1, 2))).numpy().tolist() == [[2, 2]]
