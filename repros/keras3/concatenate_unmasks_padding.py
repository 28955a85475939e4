# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Concatenate silently unmasks the padding when one of its inputs has no mask"
# source = "https://github.com/keras-team/keras/pull/19685"
# behaviour = "sequences: mask_through_concatenate"
# upstream = "intended"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the padded step was averaged in'
# ///
"""In Keras 2, a step of concatenated features is masked if any input masks it.

From Keras 3.4 it is masked only if every input masks it, so joining embeddings with plain features
unmasks all steps. Earlier releases of Keras 3 lose the mask in every merge layer.
"""

import tensorflow as tf


def check(pass_mask):
    ids, features = tf.constant([[1, 0]]), tf.constant([[[2.0], [8.0]]])
    words = tf.keras.layers.Embedding(2, 1, mask_zero=True)(ids)
    joined = tf.keras.layers.Concatenate()([words, features])
    pool = tf.keras.layers.GlobalAveragePooling1D()
    means = pool(joined, mask=ids != 0) if pass_mask else pool(joined)
    mean = means.numpy()[0, -1]
    assert mean != (2 + 8) / 2, "the padded step was averaged in"
    assert mean == 2, mean


def reproduce():
    check(pass_mask=False)


def workaround():
    """Compute the mask from the ids, and pass it as mask= to the layers after Concatenate."""
    check(pass_mask=True)


if __name__ == "__main__":
    reproduce()
