# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "It fails half of the time"
# raises = "AssertionError"
# match = 'lost the race'
# trials = 10
# ///
"""Two threads race."""

import os

import tensorflow as tf


def reproduce():
    assert tf.ones(1) and os.urandom(1)[0] % 2, "lost the race"
