# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Importing TensorFlow logs Unable to register cuDNN factory"
# source = "https://github.com/tensorflow/tensorflow/issues/62075"
# upstream = "bug"
# kind = "log"
# output = 'Unable to register cu(DNN|FFT|BLAS) factory: Attempting to register factory for plugin'
# build = "cuda"
# no-workaround = "None is known for the CUDA build. The errors can be ignored, and tensorflow-cpu does not log them."
# ///
"""The code that registers the cuDNN, cuFFT and cuBLAS plugins runs twice during the import.

The second attempt is refused and logged as an error, with or without a GPU. The first one
stands, so nothing is lost.
"""

import tensorflow as tf


def reproduce():
    assert tf.test.is_built_with_cuda(), "this is not the CUDA build"
    assert int(tf.add(1, 2)) == 3


if __name__ == "__main__":
    reproduce()
