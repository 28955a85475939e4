# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Metrics silently count the padded steps that the loss leaves out"
# source = "https://github.com/keras-team/keras/pull/21569"
# behaviour = "weighting: metric_of_padded_steps"
# upstream = "bug"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the metric counted the masked step'
# ///
"""Keras 3 applies a mask to a metric only if there are sample weights too.

The accuracy or error of padded sequences then includes the padding, and depends on how much of it
there is.
"""

import tensorflow as tf
import numpy as np


def check(sample_weight, **metrics):
    embedding = tf.keras.layers.Embedding(2, 1, embeddings_initializer="zeros", mask_zero=True)
    model = tf.keras.Sequential([tf.keras.Input((2,), dtype="int32"), embedding])
    model.compile("sgd", "mse", **metrics)
    ids, labels = np.array([[1, 0]]), np.array([[[2.0], [50.0]]])
    _, mae = model.evaluate(ids, labels, sample_weight=sample_weight, verbose=0)
    assert mae != (2 + 50) / 2, "the metric counted the masked step"
    assert mae == 2, mae


def reproduce():
    check(None, metrics=["mae"])


def workaround():
    """Use weighted_metrics, with a sample weight of 1 for each real step and 0 for padding."""
    check(np.array([[1.0, 0.0]]), weighted_metrics=["mae"])


if __name__ == "__main__":
    reproduce()
