# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "An .h5 model that was compiled with loss='mse' does not load: Could not locate function 'mse'"
# source = "https://github.com/keras-team/keras/issues/19330"
# behaviour = "export: loss_by_short_name_in_h5"
# upstream = "bug"
# raises = "TypeError"
# match = 'Could not locate function .(?:mse|mae).'
#
# [[tool.tfrepro.signatures]]
# raises = "ValueError"
# match = 'Could not deserialize .keras\.metrics\.(?:mse|mae). because it is not a KerasSaveable subclass'
# ///
"""An .h5 file keeps the loss under the name that compile was given.

Keras 3 accepts short names such as mse and mae in compile, but not when it reads them from the
file, even from one that it has just written.
"""

import tempfile

import tensorflow as tf
import numpy as np


def check(**options):
    dense = tf.keras.layers.Dense(1, kernel_initializer="ones")
    model = tf.keras.Sequential([tf.keras.Input((1,)), dense])
    model.compile("sgd", "mse")
    with tempfile.TemporaryDirectory() as folder:
        model.save(folder + "/model.h5")
        loaded = tf.keras.models.load_model(folder + "/model.h5", **options)
    if options:
        loaded.compile("sgd", "mse")
    assert loaded.test_on_batch(np.array([[1.0]]), np.array([[4.0]])) == 9


def reproduce():
    check()


def workaround():
    """Load with compile=False, and compile again. The optimizer's state is not restored."""
    check(compile=False)


if __name__ == "__main__":
    reproduce()
