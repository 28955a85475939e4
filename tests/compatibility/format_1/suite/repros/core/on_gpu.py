# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "A product fails on a GPU"
# raises = "ValueError"
# match = 'no kernel for the product'
# build = "cuda"
#
# [[tool.tfrepro.only]]
# device = "gpu"
# reason = "It needs a GPU"
# ///
"""A kernel is missing."""

import tensorflow as tf


def reproduce():
    tf.matmul()
    raise ValueError("no kernel for the product")
