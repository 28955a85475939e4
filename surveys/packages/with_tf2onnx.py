# /// script
# [tool.tfrepro]
# package = "tf2onnx"
# title = "tf2onnx"
# add-on = true
# keras-2 = true
# oldest = "1.9"
# every = 3
# # It imports this without asking for it.
# needs = { ">=1.10" = ["packaging"] }
# ///
"""Convert a Keras model to ONNX, and check the result."""

import tensorflow as tf

# isort: split
import onnx
import tf2onnx

model = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(2, activation="relu")])
converted, _ = tf2onnx.convert.from_keras(model, [tf.TensorSpec((None, 3), name="x")], opset=13)
onnx.checker.check_model(converted)
assert "Relu" in [node.op_type for node in converted.graph.node]
