"""Models with several inputs or outputs."""

import numpy as np
import tensorflow as tf
from showing import show
from tensorflow import keras

ONE = np.ones((1, 1), "float32")


def price_less_cost(pack=list):
    """Make a model whose inputs are not in alphabetical order."""
    price, cost = keras.Input((1,), name="price"), keras.Input((1,), name="cost")
    inputs = {"price": price, "cost": cost} if pack is dict else [price, cost]
    return keras.Model(inputs, keras.layers.Subtract()([price, cost]))


def two_heads(pack=list):
    """Make a model whose outputs are "score", which is x, and "age", which is 10 * x."""
    inputs = keras.Input((1,))
    score = keras.layers.Rescaling(1.0, name="score")(inputs)
    age = keras.layers.Rescaling(10.0, name="age")(inputs)
    return keras.Model(inputs, {"score": score, "age": age} if pack is dict else [score, age])


def total_loss(model, labels, **options):
    return model.evaluate(ONE, labels, return_dict=True, verbose=0, **options)["loss"]


def scenario_dict_for_list_of_inputs():
    """Passing a dict to a model that has a list of named inputs, not in alphabetical order.

    Uses: keras.Input(name), keras.Model.predict
    """
    show("price - cost", price_less_cost().predict({"price": 5 * ONE, "cost": ONE}, verbose=0))


def scenario_list_for_dict_of_inputs():
    """Passing a list to a model that has a dict of inputs, not in alphabetical order.

    Uses: keras.Input(name), keras.Model.predict
    """
    try:
        result = price_less_cost(dict).predict([5 * ONE, ONE], verbose=0)
    except Exception:
        result = "refused"
    show("price - cost", result)


def scenario_dict_with_an_unused_column():
    """Passing a dict that has one more column than the model has inputs.

    Uses: keras.Input(name), keras.Model.predict
    """
    columns = {"price": 5 * ONE, "cost": ONE, "id": 100 * ONE}
    show("price - cost", price_less_cost(dict).predict(columns, verbose=0))


def scenario_dict_with_misnamed_columns():
    """Passing a dict whose keys are not the names of the model's inputs.

    Uses: keras.Input(name), keras.Model.predict
    """
    try:
        result = price_less_cost().predict({"Price": 5 * ONE, "Cost": ONE}, verbose=0)
    except Exception:
        result = "refused"
    show("price - cost", result)


def scenario_dict_keys_differ_from_input_names():
    """Calling a model with a dict of inputs whose keys differ from the inputs' names.

    Uses: keras.Input(name), keras.Model
    """
    left, right = keras.Input((1,), name="b"), keras.Input((1,), name="a")
    model = keras.Model({"left": left, "right": right}, keras.layers.Subtract()([left, right]))
    show("left - right", model({"left": tf.constant([[5.0]]), "right": tf.constant([[1.0]])}))


def scenario_dataset_of_flat_columns():
    """A dataset of named columns of shape (n,), for inputs of shape (n, 1).

    Uses: keras.Input(name), tf.data.Dataset.from_tensor_slices
    """
    columns = {"price": [5.0, 7.0], "cost": [1.0, 2.0]}
    data = tf.data.Dataset.from_tensor_slices(columns).batch(2)
    show("price - cost", price_less_cost(dict).predict(data, verbose=0))


def scenario_order_of_dict_inputs():
    """The order of `model.inputs` for a model that has a dict of inputs.

    Uses: keras.Model.inputs
    """
    show("inputs", [each.name for each in price_less_cost(dict).inputs])


def scenario_predict_dict_of_outputs():
    """What `predict` returns for a model that has a dict of outputs.

    Uses: keras.Model(outputs), keras.Model.predict
    """
    show("predictions", two_heads(dict).predict(ONE, verbose=0))


def scenario_dict_of_labels_for_list_of_outputs():
    """A dict of labels for a model that has a list of named outputs and one loss for all.

    Uses: keras.Model(outputs), keras.Model.evaluate
    """
    model = two_heads()
    model.compile("sgd", "mae")
    show("loss of exact labels", total_loss(model, {"score": ONE, "age": 10 * ONE}))


def scenario_loss_weights_by_name():
    """A dict of `loss_weights` with a list of losses, for outputs not in alphabetical order.

    Uses: keras.Model.compile(loss_weights)
    """
    model = two_heads()
    model.compile("sgd", ["mae", "mae"], loss_weights={"score": 2.0, "age": 0.5})
    show("loss", total_loss(model, [0 * ONE, 0 * ONE]))


def scenario_loss_of_each_output():
    """Whether the loss that is reported for each output includes its loss weight.

    Uses: keras.Model.compile(loss_weights), keras.Model.evaluate(return_dict)
    """
    model = two_heads()
    model.compile("sgd", ["mae", "mae"], loss_weights=[2.0, 0.5])
    results = model.evaluate(ONE, [0 * ONE, 0 * ONE], return_dict=True, verbose=0)
    show("losses of score and age", [results.get("score_loss"), results.get("age_loss")])


def scenario_order_of_results_for_two_outputs():
    """The order of the list from `evaluate` for two outputs that each have a metric.

    Uses: keras.Model.evaluate, keras.Model.compile(metrics), keras.Model(outputs)
    """
    model = two_heads()
    model.compile("sgd", ["mae", "mae"], metrics=[["mse"], ["mse"]])
    show("results", model.evaluate(2 * ONE, [0 * ONE, 0 * ONE], verbose=0))


def scenario_output_without_a_loss():
    """A model with two outputs, of which only one has a loss and labels.

    Uses: keras.Model(outputs), keras.Model.compile(loss)
    """
    model = two_heads(dict)
    model.compile("sgd", {"score": "mae"})
    show("loss", total_loss(model, {"score": 4 * ONE}))


def scenario_none_in_list_of_losses():
    """A list of losses that has None for the first output.

    Uses: keras.Model(outputs), keras.Model.compile(loss)
    """
    model = two_heads()
    model.compile("sgd", [None, "mae"])
    show("loss", total_loss(model, [0 * ONE, 4 * ONE]))


def scenario_sample_weights_by_output():
    """A dict of sample weights, one array for each named output.

    Uses: keras.Model.evaluate(sample_weight), keras.Model(outputs)
    """
    model = two_heads(dict)
    model.compile("sgd", {"score": "mae", "age": "mae"})
    weights = {"score": np.array([2.0]), "age": np.array([0.5])}
    show("loss", total_loss(model, {"score": 0 * ONE, "age": 0 * ONE}, sample_weight=weights))


def scenario_one_array_of_labels_for_two_outputs():
    """One array of labels for both outputs, as with an auxiliary classifier.

    Uses: keras.Model(outputs), keras.Model.evaluate
    """
    model = two_heads()
    model.compile("sgd", ["mae", "mae"])
    show("loss", total_loss(model, 3 * ONE))
