# /// script
# dependencies = ["tensorflow", "heavy", "addition"]
#
# [tool.tfrepro]
# title = "A heavy companion needs a newer Python"
# raises = "AssertionError"
# match = 'heavy needs a newer Python'
#
# [[tool.tfrepro.variants]]
# name = "py3.10"
# python = "3.10"
# ///
"""It has environments of its own."""

import sys


def reproduce():
    assert sys.version_info[1] > 10, "heavy needs a newer Python"
