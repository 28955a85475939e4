# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "A tf.function called from tf.py_function inside another tf.function hangs"
# source = "https://github.com/tensorflow/tensorflow/issues/32454"
# upstream = "usage"
# kind = "hang"
# hang = true
# match = 'calling the inner function'
# timeout = 10
# ///
"""A py_function holds a thread of the inter-op pool while its Python code runs.

A tf.function called from there needs another thread of that pool. Once every thread is held
by such a call, none can finish. A pool of one thread makes that certain; larger pools get
there when enough calls run at once.
"""

import tensorflow as tf


def scale(x):
    return x * 2 + 1


def check(inner):
    tf.config.threading.set_inter_op_parallelism_threads(1)

    def in_python(x):
        print("calling the inner function", flush=True)
        return inner(x)

    @tf.function
    def outer(x):
        return tf.py_function(in_python, [x], tf.int32)

    assert int(outer(tf.constant(1))) == 3


def reproduce():
    check(tf.function(scale))


def workaround():
    """Inside a py_function, call the plain Python function rather than its tf.function."""
    check(scale)


if __name__ == "__main__":
    reproduce()
