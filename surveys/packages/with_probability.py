# /// script
# [tool.tfrepro]
# package = "tensorflow-probability"
# title = "TensorFlow Probability"
# add-on = true
# keras-2 = true
# oldest = "0.12"
# ///
"""Use a distribution, and train a model that has a Bayesian layer."""

import tensorflow as tf
import tensorflow_probability as tfp

normal = tfp.distributions.Normal(0.0, 1.0)
assert abs(normal.log_prob(0.0) + 0.9189) < 1e-3
assert normal.sample(5).shape == (5,)

model = tf.keras.Sequential([tf.keras.Input((3,)), tfp.layers.DenseFlipout(1)])
model.compile("sgd", "mse")
assert model.train_on_batch(tf.ones((4, 3)), tf.ones((4, 1))) > 0
