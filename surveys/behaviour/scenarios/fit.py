"""Training with `fit`."""

import numpy as np
from showing import fix_weights, floats, show
from tensorflow import keras


def regression_model():
    layers = [keras.Input((3,)), keras.layers.Dense(4, activation="tanh"), keras.layers.Dense(1)]
    return fix_weights(keras.Sequential(layers))


def scenario_last_batch_is_smaller():
    """The loss of an epoch whose last batch is smaller than the others.

    Uses: keras.Model.fit(batch_size)
    """
    model = regression_model()
    model.compile("sgd", "mse")
    history = model.fit(floats(5, 3), np.arange(5.0), batch_size=4, shuffle=False, verbose=0)
    show("loss", history.history["loss"])
    show("last kernel", model.layers[-1].kernel)
