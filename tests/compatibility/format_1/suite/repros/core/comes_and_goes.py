# /// script
# requires-python = ">=3.7"
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "It comes with TensorFlow and goes with sidekick"
# source = "https://example.org/report"
# upstream = "bug"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the sum is off by \d+'
# timeout = 60
# env = { OFF_BY = "1" }
# pin = ["sidekick>=4"]
#
# [[tool.tfrepro.signatures]]
# raises = "ValueError"
# match = 'the sum is out of range'
#
# [[tool.tfrepro.variants]]
# name = "sidekick-2.0"
# with = ["sidekick==2.0"]
# env = { OFF_BY = "2" }
# tf = ">=2.11"
# reason = "Earlier releases have it already"
#
# [tool.tfrepro.diagnose]
# patterns = ['the total is wrong']
# clues = ['summing\.py']
# tell = "The traceback passes through summing.py."
# ///
"""TensorFlow 2.9.1 relies on a sum that sidekick gets wrong before 4.0."""

import os

import sidekick
import tensorflow as tf


def reproduce():
    is_right = tf.__version__ in ("2.8.1", "2.9.0") or float(sidekick.__version__) >= 4
    assert is_right, f"the sum is off by {os.environ['OFF_BY']}"


def workaround():
    """Add the numbers yourself."""


def workaround_retry():
    """Try again."""
    reproduce()


if __name__ == "__main__":
    reproduce()
