# /// script
# [tool.tfrepro]
# package = "typing-extensions"
# title = "typing-extensions"
# oldest = "3.7"
# every = 5
# ///
"""Trace and save a module that holds a dict and a tuple, which meet TensorFlow's protocols."""

import tensorflow as tf

module = tf.Module()
module.factors = {"a": tf.Variable(2.0)}
module.offsets = (tf.Variable(1.0),)
module.apply = tf.function(lambda x: x * module.factors["a"] + module.offsets[0], autograph=False)
assert module.apply(tf.constant(3.0)) == 7
assert len(module.trainable_variables) == 2
tf.saved_model.save(module, "saved")
loaded = tf.saved_model.load("saved")
assert loaded.apply(tf.constant(3.0)) == 7
assert tf.keras.layers.Dense(1)(tf.ones((1, 2))).shape == (1, 1)
