"""What `predict` and direct calls accept and return."""

import numpy as np
import tensorflow as tf
from showing import fix_weights, floats, show
from tensorflow import keras


def adder(*shape):
    """Make a model that adds up the last axis."""
    return keras.Sequential([keras.Input(shape), keras.layers.Dense(1, kernel_initializer="ones")])


def scenario_predict_flat_array():
    """Predicting from an array of shape (n,) with a model of one feature.

    Uses: keras.Model.predict
    """
    show("predictions", adder(1).predict(np.array([1.0, 2.0, 3.0]), verbose=0))


def scenario_predict_without_batch_axis():
    """Predicting from one sequence that lacks its batch axis.

    Uses: keras.Model.predict
    """
    try:
        predictions = adder(3, 2).predict(np.ones((3, 2)), verbose=0)
    except Exception:
        predictions = "refused"
    show("predictions", predictions)


def scenario_predict_another_length():
    """Predicting from sequences that are longer than the model's input declares.

    Uses: keras.Model.predict, keras.Input
    """
    try:
        predictions = adder(2, 1).predict(np.ones((1, 3, 1)), verbose=0)
    except Exception:
        predictions = "refused"
    show("predictions", predictions)


def scenario_predict_fractions_for_integer_input():
    """Predicting from fractions with a model whose input is declared as integers.

    Uses: keras.Input(dtype), keras.Model.predict
    """
    inputs = keras.Input((1,), dtype="int32")
    model = keras.Model(inputs, keras.layers.Rescaling(2.0)(inputs))
    show("predictions", model.predict(np.array([[1.75]]), verbose=0))


def scenario_predict_in_double_precision():
    """Whether `predict` keeps the precision of float64 inputs for a float64 model.

    Uses: keras.Input(dtype), keras.Model.predict
    """
    inputs = keras.Input((1,), dtype="float64")
    dense = keras.layers.Dense(1, kernel_initializer="ones", dtype="float64")
    predictions = keras.Model(inputs, dense(inputs)).predict(np.array([[2.0**30 + 1]]), verbose=0)
    show("prediction less 2**30", predictions - 2.0**30)


def scenario_predict_ragged_rows():
    """Predicting from a ragged tensor of ids.

    Uses: keras.Input(ragged), keras.Model.predict
    """
    inputs = keras.Input((None,), dtype="int32", ragged=True)
    model = fix_weights(keras.Model(inputs, keras.layers.Embedding(4, 1)(inputs)))
    show("predictions", model.predict(tf.ragged.constant([[1, 2], [3]]), verbose=0))


def scenario_predict_sparse_rows():
    """Predicting from a sparse tensor whose last row is all zeros.

    Uses: keras.Input(sparse), keras.Model.predict
    """
    inputs = keras.Input((3,), sparse=True)
    model = keras.Model(inputs, keras.layers.Dense(1, kernel_initializer="ones")(inputs))
    show("predictions", model.predict(tf.sparse.from_dense([[1.0, 0, 2], [0, 0, 0]]), verbose=0))


def scenario_predict_with_dropout_forced_on():
    """Monte Carlo dropout: `predict` with a Dropout that was called with `training=True`.

    Uses: keras.layers.Dropout, keras.Model.predict
    """
    inputs = keras.Input((100,))
    model = keras.Model(inputs, keras.layers.Dropout(0.5)(inputs, training=True))
    show("dropout was on", bool((model.predict(np.ones((1, 100)), verbose=0) != 1).any()))


def scenario_features_of_a_hidden_layer():
    """Predicting the output of a hidden layer, with a model whose `outputs` is a list of one.

    Uses: keras.Model.get_layer, keras.Model.predict
    """
    layers = [keras.Input((3,)), keras.layers.Dense(2, name="hidden"), keras.layers.Dense(1)]
    model = fix_weights(keras.Sequential(layers))
    features = keras.Model(model.inputs, [model.get_layer("hidden").output])
    show("features", features.predict(floats(1, 3), verbose=0))


def scenario_predict_after_changing_activation():
    """Predicting after the last layer's activation is replaced, as saliency tutorials do.

    Uses: keras.activations.linear, keras.Model.predict
    """
    dense = keras.layers.Dense(1, activation="sigmoid", kernel_initializer="ones")
    model = keras.Sequential([keras.Input((1,)), dense])
    dense.activation = keras.activations.linear
    show("predictions", model.predict(np.array([[3.0]]), verbose=0))


def scenario_predict_with_adapted_normalization():
    """Predicting with a Normalization layer that is adapted after the model is built.

    Uses: keras.layers.Normalization, keras.Model.predict
    """
    norm = keras.layers.Normalization()
    model = keras.Sequential([keras.Input((2,)), norm])
    norm.adapt(np.array([[0.0, 5.0], [4.0, 5.0]], "float32"))
    show("predictions", model.predict(np.array([[6.0, 5.0]]), verbose=0))
