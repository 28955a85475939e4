# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "The Lion optimizer silently takes steps that are ten times as large"
# behaviour = "keras.optimizers.Lion() with its defaults"
# upstream = "unknown"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the default learning rate is 0.001'
#
# [[tool.tfrepro.only]]
# tf = ">=2.13"
# reason = "There is no Lion optimizer before 2.13"
# ///
"""The default learning rate of Lion is 0.0001 in Keras 2, and 0.001 in Keras 3.

Lion moves every weight by the full rate in each step, whatever the size of its gradient.
"""

import tensorflow as tf


def check(optimizer):
    dense = tf.keras.layers.Dense(1, kernel_initializer="zeros")
    dense.build((None, 1))
    optimizer.apply_gradients([(tf.constant([[-1.0]]), dense.kernel)])
    step = round(dense.get_weights()[0].item(), 6)
    assert step != 0.001, "the default learning rate is 0.001"
    assert step == 0.0001, step


def reproduce():
    check(tf.keras.optimizers.Lion())


def workaround():
    """Give the rate: Lion(learning_rate=0.0001)."""
    check(tf.keras.optimizers.Lion(learning_rate=0.0001))


if __name__ == "__main__":
    reproduce()
