# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "A warning is logged from 2.10 on"
# output = 'W stand-in: the buffer is full'
# ///
"""It imports a module beside it, which imports a package beside it."""

import tensorflow as tf
from buffers import fill


def reproduce():
    fill(int(tf.__version__.split(".")[1]))
