# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "RandomCrop leaves images uncropped in validation and prediction"
# source = "https://github.com/keras-team/keras/issues/21868"
# behaviour = "keras.layers.RandomCrop()"
# upstream = "bug"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the image was not cropped'
# ///
"""Outside training, RandomCrop should take the centre of the image, at the same size.

Later releases of Keras 3 return the image as it is. A model with global pooling is then silently
validated on another view than it was trained on, and other models fail on the shape.
"""

import tensorflow as tf


def check(*layers):
    image = tf.reshape(tf.constant([[1.0, 2, 3, 4], [5, 6, 7, 8]]), (1, 2, 4, 1))
    for layer in layers:
        image = layer(image, training=False)
    rows = image.numpy()[0, :, :, 0].tolist()
    assert rows != [[1, 2, 3, 4], [5, 6, 7, 8]], "the image was not cropped"
    assert rows == [[2, 3], [6, 7]], rows


def reproduce():
    check(tf.keras.layers.RandomCrop(2, 2))


def workaround():
    """Put a CenterCrop of the same size after it."""
    check(tf.keras.layers.RandomCrop(2, 2), tf.keras.layers.CenterCrop(2, 2))


if __name__ == "__main__":
    reproduce()
