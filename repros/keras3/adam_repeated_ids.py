# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Adam silently takes too large a step for an embedding whose id occurs several times in a batch"
# behaviour = "sequences: repeated_ids_with_adam"
# upstream = "unknown"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the gradients of a repeated id were squared before they were summed'
# ///
"""The gradient of an embedding has one slice for each occurrence of an id.

Adam should sum the slices of an id and square the sum. When it squares each slice, its estimate of
the variance is too small, and the first step for an id that occurs four times is twice as large.
"""

import tensorflow as tf


def check(dense):
    embedding = tf.keras.layers.Embedding(2, 1, embeddings_initializer="zeros")
    with tf.GradientTape() as tape:
        loss = -tf.reduce_sum(embedding(tf.constant([1, 1, 1, 1])))
    (gradient,) = tape.gradient(loss, embedding.trainable_weights)
    if dense:
        gradient = tf.convert_to_tensor(gradient)
    tf.keras.optimizers.Adam(0.1).apply_gradients([(gradient, embedding.embeddings)])
    # Adam's first step equals its learning rate, whatever the size of the gradient.
    step = round(embedding.get_weights()[0][1].item(), 3)
    assert step != 0.2, "the gradients of a repeated id were squared before they were summed"
    assert step == 0.1, step


def reproduce():
    check(dense=False)


def workaround():
    """In a training step of your own, make the gradient dense with tf.convert_to_tensor."""
    check(dense=True)


if __name__ == "__main__":
    reproduce()
