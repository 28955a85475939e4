# /// script
# [tool.tfrepro]
# package = "protobuf"
# title = "protobuf"
# module = "google.protobuf"
# oldest = "3.14"
# every = 4
# ///
"""Write and parse an Example, and save and load a SavedModel."""

import tensorflow as tf
from google.protobuf import text_format

example = text_format.Parse(
    'features { feature { key: "n" value { int64_list { value: 7 } } } }', tf.train.Example()
)
features = {"n": tf.io.FixedLenFeature([], tf.int64)}
assert tf.io.parse_single_example(example.SerializeToString(), features)["n"] == 7

module = tf.Module()
module.factor = tf.Variable(3.0)
module.scale = tf.function(lambda x: x * module.factor, [tf.TensorSpec([])], autograph=False)
tf.saved_model.save(module, "saved")
loaded = tf.saved_model.load("saved")
assert loaded.scale(2.0) == 6
