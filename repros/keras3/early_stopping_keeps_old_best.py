# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "An EarlyStopping that is used for a second fit silently stops it while it is still improving"
# source = "https://github.com/keras-team/keras/pull/22967"
# behaviour = "fit: early_stopping_used_twice"
# upstream = "bug"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the second fit was judged by the best loss of the first'
# ///
"""EarlyStopping does not forget its best value when a new fit begins.

In a loop over folds or models, each must beat the best of all before it, or is stopped when the
patience runs out. Keras 3 fixed this, lost the fix when its callbacks were reorganized, and fixed
it again.
"""

import tensorflow as tf
import numpy as np


def check(first, second):
    dense = tf.keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros")
    model = tf.keras.Sequential([tf.keras.Input((1,)), dense])
    model.compile(tf.keras.optimizers.SGD(1.0), "mae")
    x = np.ones((1, 1))
    model.fit(x, 10 * x, callbacks=[first], verbose=0)
    losses = model.fit(x, 100 * x, epochs=4, callbacks=[second], verbose=0).history["loss"]
    stopped_early = losses in ([99, 98], [99, 98, 97])
    assert not stopped_early, "the second fit was judged by the best loss of the first"
    assert losses == [99, 98, 97, 96], losses


def early_stopping():
    return tf.keras.callbacks.EarlyStopping("loss", patience=2)


def reproduce():
    shared = early_stopping()
    check(shared, shared)


def workaround():
    """Make a new EarlyStopping for each call of fit."""
    check(early_stopping(), early_stopping())


if __name__ == "__main__":
    reproduce()
