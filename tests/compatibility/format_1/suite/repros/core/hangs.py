# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "It never returns"
# upstream = "usage"
# hang = true
# timeout = 0.3
#
# [[tool.tfrepro.only]]
# tf = ">=2.9"
# reason = "There is no queue before 2.9"
#
# [[tool.tfrepro.only]]
# python = "<3.13"
# reason = "The queue needs an older Python"
# ///
"""It waits for an empty queue."""

import time


def reproduce():
    time.sleep(600)
