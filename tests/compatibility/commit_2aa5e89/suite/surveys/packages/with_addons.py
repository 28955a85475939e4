# /// script
# [tool.tfrepro]
# package = "tensorflow-addons"
# title = "TensorFlow Addons"
# add-on = true
# keras-2 = true
# oldest = "0.13"
# ///
"""Train with a layer, an optimizer and a metric from Addons. Its compiled ops are not used."""

import tensorflow as tf
import tensorflow_addons as tfa

model = tf.keras.Sequential(
    [tf.keras.Input((4,)), tfa.layers.GroupNormalization(2), tf.keras.layers.Dense(2, "softmax")]
)
optimizer = tfa.optimizers.AdamW(weight_decay=1e-4)
model.compile(optimizer, "categorical_crossentropy", metrics=[tfa.metrics.F1Score(2, "macro")])
loss, score = model.train_on_batch(tf.eye(4), tf.one_hot([0, 1, 0, 1], 2))
assert loss > 0 and 0 <= score <= 1
