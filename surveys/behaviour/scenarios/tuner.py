"""Searches with keras-tuner."""

import tempfile

import keras_tuner
import numpy as np
from showing import show
from tensorflow import keras


def build_line(hp):
    """Make the model y = kernel * x, whose kernel grows by the rate with each step."""
    dense = keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros")
    model = keras.Sequential([keras.Input((1,)), dense])
    model.compile(keras.optimizers.SGD(hp.Fixed("rate", 1.0)), "mae")
    return model


def scenario_default_hyperparameters():
    """The values that hyperparameters have before a search.

    Uses: keras_tuner.HyperParameters
    """
    hp = keras_tuner.HyperParameters()
    hp.Int("units", 32, 128, step=32)
    hp.Float("rate", 1e-4, 1e-2, sampling="log")
    hp.Choice("activation", ["tanh", "relu"])
    hp.Boolean("dropout")
    show("values", hp.values)


def scenario_values_of_stepped_range():
    """The values that an integer hyperparameter with a step can take.

    Uses: keras_tuner.HyperParameters.Int(step)
    """
    hp = keras_tuner.HyperParameters()
    hp.Int("units", 2, 9, step=3)
    show("values", sorted({hp.space[0].random_sample() for _ in range(300)}))


def scenario_best_model_is_from_best_epoch():
    """A trial's score and its saved model are those of its best epoch, not its last.

    Uses: keras_tuner.RandomSearch, keras_tuner.Tuner.get_best_models
    """
    tuner = keras_tuner.RandomSearch(
        build_line, "val_loss", max_trials=1, directory=tempfile.mkdtemp()
    )
    x = np.ones((1, 1))
    tuner.search(x, 9 * x, validation_data=(x, 2.25 * x), epochs=3, verbose=0)
    show("score", float(tuner.oracle.get_best_trials()[0].score))
    show("kernel", tuner.get_best_models()[0].get_weights())


def scenario_trial_returns_its_score():
    """The best trial of a tuner whose `run_trial` returns a number.

    Uses: keras_tuner.Tuner.run_trial, keras_tuner.RandomSearch
    """

    class Search(keras_tuner.RandomSearch):
        def run_trial(self, trial, **kwargs):
            return 10.0 * trial.hyperparameters.Fixed("x", 2)

    tuner = Search(max_trials=1, directory=tempfile.mkdtemp())
    tuner.search(verbose=0)
    show("score", float(tuner.oracle.get_best_trials()[0].score))
