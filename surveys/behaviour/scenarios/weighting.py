"""Class weights, sample weights and masks in losses."""

# Python 3.9 has no zip(strict=).

import json

import numpy as np
import tensorflow as tf
from showing import show
from tensorflow import keras


def unit_loss(y_true, y_pred):
    """Give every sample a loss of 1, so that the reported loss is the mean weight."""
    return 1.0 + 0.0 * y_pred[..., 0]


def classifier(classes=2, **options):
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(classes)])
    model.compile("sgd", unit_loss, **options)
    return model


def mean_weight(model, labels, **options):
    history = model.fit(np.ones((len(labels), 1)), labels, shuffle=False, verbose=0, **options)
    return history.history["loss"][0]


def predicts_zero(*shape, loss="mae", **options):
    dense = keras.layers.Dense(1, kernel_initializer="zeros")
    model = keras.Sequential([keras.Input(shape), dense])
    model.compile(keras.optimizers.SGD(1.0), loss, **options)
    return model


def masked_model(loss="mae", **options):
    """Make a model that predicts 0 for each step, and masks the steps whose id is 0."""
    embedding = keras.layers.Embedding(3, 1, embeddings_initializer="zeros", mask_zero=True)
    model = keras.Sequential([keras.Input((4,), dtype="int32"), embedding])
    model.compile("sgd", loss, **options)
    return model


PADDED_IDS = np.array([[1, 2, 0, 0], [1, 0, 0, 0]])
STEP_LABELS = np.array([[1.0, 2.0, 50.0, 50.0], [3.0, 50.0, 50.0, 50.0]])[..., None]


def scenario_class_weight_integer_labels():
    """Fractional class weights with integer labels.

    Uses: keras.Model.fit(class_weight)
    """
    labels = np.array([0, 1, 1, 1])
    show("mean weight", mean_weight(classifier(), labels, class_weight={0: 2.5, 1: 0.25}))


def scenario_class_weight_one_hot_labels():
    """Class weights with one-hot labels.

    Uses: keras.Model.fit(class_weight), keras.utils.to_categorical
    """
    labels = keras.utils.to_categorical([0, 2, 2, 1])
    show("mean weight", mean_weight(classifier(3), labels, class_weight={2: 0.5, 0: 8, 1: 3}))


def scenario_class_weight_smoothed_labels():
    """Class weights with a column of binary labels that are smoothed to 0.1 and 0.9.

    Uses: keras.Model.fit(class_weight)
    """
    labels = np.array([[0.1], [0.9], [0.9], [0.9]])
    show("mean weight", mean_weight(classifier(1), labels, class_weight={0: 1.0, 1: 5.0}))


def scenario_class_weight_from_json():
    """Class weights that were read from JSON, whose keys are therefore strings.

    Uses: keras.Model.fit(class_weight)
    """
    weights = json.loads('{"0": 1.0, "1": 9.0}')
    try:
        weight = mean_weight(classifier(), np.array([0, 1]), class_weight=weights)
    except Exception:
        weight = "refused"
    show("mean weight", weight)


def scenario_class_weight_lacks_a_class():
    """Class weights that leave out one of the classes.

    Uses: keras.Model.fit(class_weight)
    """
    try:
        weight = mean_weight(classifier(), np.array([0, 1]), class_weight={1: 9.0})
    except Exception:
        weight = "refused"
    show("mean weight", weight)


def scenario_class_weight_numpy_keys():
    """Class weights that are computed from the labels' counts, with NumPy keys.

    Uses: keras.Model.fit(class_weight)
    """
    labels = np.array([0.0, 1.0, 1.0, 1.0])
    classes, counts = np.unique(labels, return_counts=True)
    weights = dict(zip(classes, 1 / counts))
    show("mean weight", mean_weight(classifier(), labels, class_weight=weights))


def scenario_class_weight_with_sample_weight():
    """Class weights and sample weights in the same call of `fit`.

    Uses: keras.Model.fit(class_weight), keras.Model.fit(sample_weight)
    """
    weights = {"class_weight": {0: 1.0, 1: 3.0}, "sample_weight": np.array([2.0, 4.0])}
    show("mean weight", mean_weight(classifier(), np.array([0, 1]), batch_size=2, **weights))


def scenario_class_weight_with_dataset():
    """Class weights with a dataset of integer labels.

    Uses: keras.Model.fit(class_weight), tf.data.Dataset
    """
    data = tf.data.Dataset.from_tensor_slices((np.ones((4, 1)), [0, 1, 1, 1])).batch(4)
    history = classifier().fit(data, class_weight={0: 2.5, 1: 0.25}, verbose=0)
    show("mean weight", history.history["loss"])


def scenario_class_weight_with_generator():
    """Class weights with a Python generator of batches.

    Uses: keras.Model.fit(class_weight), keras.Model.fit(steps_per_epoch)
    """
    batches = ((np.ones((2, 1)), np.array([0, 1])) for _ in range(9))
    history = classifier().fit(batches, steps_per_epoch=1, class_weight={0: 1, 1: 9}, verbose=0)
    show("mean weight", history.history["loss"])


def scenario_class_weight_and_validation():
    """Whether class weights also apply to the validation loss.

    Uses: keras.Model.fit(class_weight), keras.Model.fit(validation_split)
    """
    x, y = np.ones((4, 1)), np.array([0, 1, 0, 1])
    history = classifier().fit(x, y, class_weight={0: 1, 1: 9}, validation_split=0.5, verbose=0)
    show("mean validation weight", history.history["val_loss"])


def scenario_class_weight_on_batch():
    """Class weights in `train_on_batch`.

    Uses: keras.Model.train_on_batch(class_weight)
    """
    x, y = np.ones((2, 1)), np.array([0, 1])
    show("mean weight", float(classifier().train_on_batch(x, y, class_weight={0: 0.5, 1: 9})))


def scenario_fractional_sample_weights():
    """A step of training with fractional sample weights and integer labels.

    Uses: keras.Model.fit(sample_weight)
    """
    model = predicts_zero(1)
    weights = np.array([0.5, 0.25])
    history = model.fit(np.ones((2, 1)), np.array([[2], [8]]), sample_weight=weights, verbose=0)
    show("loss", history.history["loss"])
    show("kernel", model.layers[0].kernel)


def scenario_sample_weights_in_a_column():
    """Sample weights of shape (n, 1).

    Uses: keras.Model.evaluate(sample_weight)
    """
    x, y, weights = np.ones((2, 1)), np.array([[2.0], [8.0]]), np.array([[3.0], [0.5]])
    show("loss", predicts_zero(1).evaluate(x, y, sample_weight=weights, verbose=0))


def scenario_weights_of_validation_data():
    """Sample weights as the third item of `validation_data`.

    Uses: keras.Model.fit(validation_data)
    """
    x, y = np.ones((2, 1)), np.zeros((2, 1))
    history = classifier().fit(x, y, validation_data=(x, y, np.array([3.0, 0.5])), verbose=0)
    show("mean validation weight", history.history["val_loss"])


def scenario_weight_for_each_step():
    """Sample weights for each step of a sequence.

    Uses: keras.Model.evaluate(sample_weight)
    """
    weights = np.array([[1, 0.5, 0, 0], [2, 0, 0, 0]])
    model = predicts_zero(4, 1)
    show("loss", model.evaluate(STEP_LABELS, STEP_LABELS, sample_weight=weights, verbose=0))


def scenario_weight_for_each_sequence():
    """One sample weight for each sequence, when there are as many steps as sequences.

    Uses: keras.Model.evaluate(sample_weight)
    """
    y = np.array([[[1.0], [1.0]], [[9.0], [9.0]]])
    weights = np.array([1.0, 0.0])
    show("loss", predicts_zero(2, 1).evaluate(y, y, sample_weight=weights, verbose=0))


def scenario_weights_for_a_scalar_loss():
    """Sample weights with a loss function that already averages over the batch.

    Uses: keras.Model.evaluate(sample_weight), tf.reduce_mean
    """
    model = predicts_zero(1, loss=lambda y_true, y_pred: tf.reduce_mean(abs(y_true - y_pred)))
    y = np.array([[2.0], [8.0]])
    show("loss", model.evaluate(y, y, sample_weight=np.array([1.0, 0.0]), verbose=0))


def scenario_loss_of_padded_steps():
    """The loss of sequences whose padding is masked.

    Uses: keras.layers.Embedding(mask_zero), keras.Model.evaluate
    """
    show("loss", masked_model().evaluate(PADDED_IDS, STEP_LABELS, verbose=0))


def scenario_metric_of_padded_steps():
    """A metric of sequences whose padding is masked.

    Uses: keras.layers.Embedding(mask_zero), keras.Model.compile(metrics)
    """
    model = masked_model(metrics=["mae"])
    show("metric", model.evaluate(PADDED_IDS, STEP_LABELS, verbose=0)[1])


def scenario_weighted_metric_of_padded_steps():
    """A weighted metric of sequences that have both a mask and sample weights.

    Uses: keras.layers.Embedding(mask_zero), keras.Model.compile(weighted_metrics)
    """
    model = masked_model(weighted_metrics=["mae"])
    weights = np.array([[0.5, 0.5, 1, 1], [3, 1, 1, 1]])
    show("metric", model.evaluate(PADDED_IDS, STEP_LABELS, sample_weight=weights, verbose=0)[1])
