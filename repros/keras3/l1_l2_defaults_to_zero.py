# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "regularizers.l1_l2 silently applies no penalty for a factor that is left out"
# behaviour = "keras.regularizers.l1_l2()"
# upstream = "unknown"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'l1_l2 gives no penalty'
# ///
"""In Keras 2, l1_l2 is a function whose two factors default to 0.01.

In Keras 3 it is another name for the class L1L2, whose factors default to 0.
"""

import tensorflow as tf


def check(regularizer):
    penalty = round(float(regularizer(tf.constant([10.0]))), 4)
    assert penalty != 0, "l1_l2 gives no penalty"
    assert penalty == 1.1, penalty  # 0.01 * 10 + 0.01 * 10**2


def reproduce():
    check(tf.keras.regularizers.l1_l2())


def workaround():
    """Give both factors: l1_l2(l1=0.01, l2=0.01)."""
    check(tf.keras.regularizers.l1_l2(l1=0.01, l2=0.01))


if __name__ == "__main__":
    reproduce()
