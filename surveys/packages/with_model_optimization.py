# /// script
# [tool.tfrepro]
# package = "tensorflow-model-optimization"
# title = "TensorFlow Model Optimization"
# add-on = true
# keras-2 = true
# oldest = "0.6"
# ///
"""Prepare a model for pruning, and train one with quantization."""

import os

import tensorflow as tf

if os.environ.get("TF_USE_LEGACY_KERAS"):
    from tensorflow import keras
else:
    import keras

import tensorflow_model_optimization as tfmot

model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1)])
quantized = tfmot.quantization.keras.quantize_model(model)
quantized.compile("sgd", "mse")
assert quantized.train_on_batch(tf.ones((4, 3)), tf.ones((4, 1))) >= 0
assert tfmot.sparsity.keras.prune_low_magnitude(model)(tf.ones((4, 3))).shape == (4, 1)
