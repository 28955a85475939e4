"""What `evaluate` returns."""

# Python 3.9 has no zip(strict=).

import numpy as np
import tensorflow as tf
from showing import show
from tensorflow import keras


def identity(width=1, **options):
    """Make a model that predicts its input."""
    dense = keras.layers.Dense(width, kernel_initializer="identity", **options)
    return keras.Sequential([keras.Input((width,)), dense])


def column(*values):
    return np.array(values, "float32").reshape(-1, 1)


def scenario_order_of_metrics():
    """The order of the list from `evaluate` when metrics are not named alphabetically.

    Uses: keras.Model.evaluate, keras.Model.compile(metrics)
    """
    model = identity()
    model.compile("sgd", "mae", metrics=["mse", "mape", "mae"])
    show("loss, mse, mape, mae", model.evaluate(column(1), column(4), verbose=0))


def scenario_order_of_a_metric_that_returns_a_dict():
    """The list from `evaluate` when one metric reports a dict of several results.

    Uses: keras.metrics.Metric, keras.Model.evaluate
    """

    class Scores(keras.metrics.Metric):
        def update_state(self, y_true, y_pred, sample_weight=None):
            pass

        def result(self):
            return {"recall": tf.constant(1.0), "precision": tf.constant(2.0)}

    model = identity()
    model.compile("sgd", "mae", metrics=[Scores()])
    show("results", model.evaluate(column(0), column(0), verbose=0))


def scenario_metrics_names_label_the_results():
    """The names in `metrics_names`, which tutorials zip with the list from `evaluate`.

    Uses: keras.Model.metrics_names
    """
    model = identity()
    model.compile("sgd", "mae", metrics=["mae", "mse"])
    results = model.evaluate(column(1), column(4), verbose=0)
    show("results by name", dict(zip(model.metrics_names, results)))


def scenario_keys_of_weighted_metrics():
    """The keys from `evaluate` when a metric is listed both with and without weights.

    Uses: keras.Model.compile(weighted_metrics), keras.Model.evaluate(return_dict)
    """
    model = identity()
    model.compile("sgd", "mse", metrics=["mae"], weighted_metrics=["mae"])
    show("keys", sorted(model.evaluate(column(1), column(4), return_dict=True, verbose=0)))


def scenario_only_weighted_metrics_are_weighted():
    """Sample weights apply to `weighted_metrics` but not to `metrics`.

    Uses: keras.Model.compile(weighted_metrics), keras.Model.evaluate(sample_weight)
    """
    model = identity()
    mae = keras.metrics.MeanAbsoluteError
    model.compile("sgd", "mse", metrics=[mae(name="plain")], weighted_metrics=[mae(name="heavy")])
    results = model.evaluate(
        column(0, 0), column(2, 6), sample_weight=np.array([1.5, 0.5]), return_dict=True, verbose=0
    )
    show("plain metric", results["plain"])
    show("weighted metric", results["heavy"])


def scenario_scalar_metric_uneven_batches():
    """A metric function that returns one number for each batch, over batches of unequal size.

    Uses: keras.Model.compile(metrics), tf.reduce_mean
    """

    def mean_label(y_true, y_pred):
        return tf.reduce_mean(y_true)

    model = identity()
    model.compile("sgd", "mae", metrics=[mean_label])
    show("metric", model.evaluate(column(0, 0, 0), column(1, 1, 10), batch_size=2, verbose=0)[1])


def scenario_accuracy_of_binary_logits():
    """What "accuracy" means for one output unit that gives logits.

    Uses: keras.losses.BinaryCrossentropy(from_logits), keras.Model.compile(metrics)
    """
    model = identity()
    model.compile("sgd", keras.losses.BinaryCrossentropy(from_logits=True), metrics=["accuracy"])
    show("accuracy", model.evaluate(column(-1, 0.2, 2, 3), np.array([0, 1, 1, 1]), verbose=0)[1])


def scenario_accuracy_of_several_labels():
    """What "accuracy" means when each sample has several binary labels.

    Uses: keras.losses.BinaryCrossentropy, keras.Model.compile(metrics)
    """
    model = identity(3)
    model.compile("sgd", keras.losses.BinaryCrossentropy(), metrics=["accuracy"])
    x, y = np.array([[0.9, 0.8, 0.1], [0.6, 0.2, 0.7]]), np.array([[1, 1, 0], [1, 0, 0]])
    show("accuracy", model.evaluate(x, y, verbose=0)[1])


def scenario_accuracy_of_a_column_of_classes():
    """What "accuracy" means for class numbers of shape (n, 1).

    Uses: keras.losses.SparseCategoricalCrossentropy, keras.Model.compile(metrics)
    """
    model = identity(3)
    model.compile("sgd", keras.losses.SparseCategoricalCrossentropy(), metrics=["accuracy"])
    x = np.array([[0.1, 0.2, 0.7], [0.6, 0.3, 0.1], [0.4, 0.4, 0.2], [0.1, 0.8, 0.1]])
    show("accuracy", model.evaluate(x, column(2, 0, 1, 1), verbose=0)[1])


def scenario_penalty_in_evaluated_loss():
    """The loss from `evaluate` includes a kernel's penalty once.

    Uses: keras.layers.Dense(kernel_regularizer), keras.Model.evaluate
    """
    model = identity(kernel_regularizer=keras.regularizers.L2(2.0))
    model.compile("sgd", "mae")
    show("loss", model.evaluate(column(0, 0), column(1, 1), verbose=0))


def scenario_penalty_of_frozen_layer():
    """Whether the loss includes the kernel penalty of a frozen layer.

    Uses: keras.layers.Dense(kernel_regularizer), keras.layers.Layer.trainable
    """
    model = identity(kernel_regularizer=keras.regularizers.L2(2.0))
    model.layers[0].trainable = False
    model.compile("sgd", "mae")
    show("loss", model.evaluate(column(0), column(1), verbose=0))


def scenario_activity_penalty_and_batch_size():
    """Whether an activity penalty is divided by the size of the batch.

    Uses: keras.layers.Dense(activity_regularizer)
    """
    model = identity(activity_regularizer=keras.regularizers.L1(1.0))
    model.compile("sgd", "mae")
    show("loss", model.evaluate(column(1, 1, 1, 1), column(1, 1, 1, 1), verbose=0))


def scenario_penalty_of_shared_layer():
    """The kernel penalty of a layer that two nested models share.

    Uses: keras.layers.Dense(kernel_regularizer), keras.Sequential
    """
    shared = identity(kernel_regularizer=keras.regularizers.L2(2.0))
    first, second = keras.Sequential([shared]), keras.Sequential([shared])
    inputs = keras.Input((1,))
    model = keras.Model(inputs, second(first(inputs)))
    model.compile("sgd", "mae")
    show("loss", model.evaluate(column(0), column(0), verbose=0))


def scenario_summed_loss_over_batches():
    """The loss from `evaluate` when the loss sums over each batch.

    Uses: keras.losses.MeanAbsoluteError(reduction), keras.Model.evaluate
    """
    model = identity()
    model.compile("sgd", keras.losses.MeanAbsoluteError(reduction="sum"))
    show("loss", model.evaluate(np.zeros((4, 1)), column(1, 2, 3, 4), batch_size=2, verbose=0))


def scenario_loss_weight_of_one_output():
    """`loss_weights` for a model with one output.

    Uses: keras.Model.compile(loss_weights)
    """
    model = identity()
    model.compile("sgd", "mae", loss_weights=[0.25])
    show("loss", model.evaluate(column(0), column(8), verbose=0))
