"""Training with `fit`."""

import numpy as np
from showing import fix_weights, floats, show
from tensorflow import keras


def regression_model():
    layers = [keras.Input((3,)), keras.layers.Dense(4, activation="tanh"), keras.layers.Dense(1)]
    return fix_weights(keras.Sequential(layers))


def line(start="zeros", **options):
    """Make the model y = kernel * x."""
    dense = keras.layers.Dense(1, use_bias=False, kernel_initializer=start, **options)
    return keras.Sequential([keras.Input((1,)), dense])


def column(*values):
    return np.array(values, "float32").reshape(-1, 1)


def scenario_last_batch_is_smaller():
    """The loss of an epoch whose last batch is smaller than the others.

    Uses: keras.Model.fit(batch_size)
    """
    model = regression_model()
    model.compile("sgd", "mse")
    history = model.fit(floats(5, 3), np.arange(5.0), batch_size=4, shuffle=False, verbose=0)
    show("loss", history.history["loss"])
    show("last kernel", model.layers[-1].kernel)


def scenario_validation_split_rows():
    """Which rows `validation_split` holds out when the fraction does not divide them evenly.

    Uses: keras.Model.fit(validation_split)
    """
    model = line()
    model.compile("sgd", "mae")
    y = column(1, 2, 3, 4, 5, 6, 7)
    history = model.fit(0 * y, y, validation_split=0.3, shuffle=False, verbose=0)
    show("mean training label", history.history["loss"])
    show("mean validation label", history.history["val_loss"])


def scenario_validation_every_second_epoch():
    """The epochs that are validated when `fit` resumes with `validation_freq=2`.

    Uses: keras.Model.fit(validation_freq)
    """
    model = line()
    model.compile(keras.optimizers.SGD(1.0), "mae")
    data = column(1), column(10)
    history = model.fit(
        *data, validation_data=data, validation_freq=2, initial_epoch=1, epochs=4, verbose=0
    )
    show("validation loss", history.history["val_loss"])


def scenario_history_keys_of_named_metrics():
    """The keys of the history when metrics are given as strings.

    Uses: keras.Model.compile(metrics), keras.Model.fit
    """
    model = line(activation="sigmoid")
    model.compile("sgd", "binary_crossentropy", metrics=["acc", "mae", "AUC", "Precision"])
    history = model.fit(column(1, 2), column(0, 1), verbose=0)
    # A number at the end of a key only counts the metrics that the process has made.
    show("history keys", sorted(key.rstrip("_0123456789") for key in history.history))


def scenario_flat_labels_for_one_output():
    """Training a model with one output unit on labels of shape (n,).

    Uses: keras.Model.fit, keras.losses.MeanSquaredError
    """
    model = line("ones")
    model.compile("sgd", keras.losses.MeanSquaredError())
    history = model.fit(column(1, 2, 3), np.array([1.0, 2.0, 6.0]), shuffle=False, verbose=0)
    show("loss", history.history["loss"])


def scenario_own_loss_gets_flat_labels():
    """The shape and dtype in which a loss function receives integer labels of shape (n,).

    Uses: keras.Model.compile(loss), keras.Model.fit
    """
    seen = {}

    def loss(y_true, y_pred):
        seen.update(rank=len(y_true.shape), dtype=y_true.dtype.name)
        return y_pred**2

    model = line()
    model.compile("sgd", loss)
    model.fit(column(1, 2), np.array([0, 1], "int32"), verbose=0)
    show("rank of the labels", seen["rank"])
    show("dtype of the labels", seen["dtype"])


def scenario_saturated_softmax_is_trained():
    """Training a softmax classifier that is confidently wrong.

    Uses: keras.losses.SparseCategoricalCrossentropy, keras.Model.fit
    """
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(2, activation="softmax")])
    model.set_weights([np.array([[30.0, -30.0]]), np.zeros(2)])
    model.compile(keras.optimizers.SGD(1.0), keras.losses.SparseCategoricalCrossentropy())
    history = model.fit(column(1), np.array([1]), verbose=0)
    show("loss", history.history["loss"])
    show("kernel", model.layers[0].kernel)


def scenario_saturated_sigmoid_is_trained():
    """Training a sigmoid classifier that is confidently wrong, on labels of shape (n,).

    Uses: keras.losses.BinaryCrossentropy, keras.Model.fit
    """
    model = line("ones", activation="sigmoid")
    model.compile(keras.optimizers.SGD(0.01), keras.losses.BinaryCrossentropy())
    history = model.fit(column(40, 40), np.array([0, 0]), verbose=0)
    show("loss", history.history["loss"])
    show("kernel", model.layers[0].kernel)


def scenario_adam_by_name():
    """A few steps of training with `optimizer="adam"`.

    Uses: keras.Model.compile(optimizer), keras.Model.fit
    """
    model = line()
    model.compile("adam", "mse")
    model.fit(column(1, 2, 3), column(2, 4, 6), batch_size=1, shuffle=False, verbose=0)
    show("kernel", model.layers[0].kernel)


def scenario_default_optimizer():
    """Training a model that is compiled without an optimizer.

    Uses: keras.Model.compile, keras.Model.fit
    """
    model = line()
    model.compile(loss="mse")
    model.fit(column(1), column(2), epochs=2, verbose=0)
    show("kernel", model.layers[0].kernel)


def scenario_schedule_advances_each_batch():
    """A learning-rate schedule advances with each batch of `fit`.

    Uses: keras.optimizers.schedules.ExponentialDecay, keras.Model.fit
    """
    model = line()
    schedule = keras.optimizers.schedules.ExponentialDecay(1.0, decay_steps=1, decay_rate=0.5)
    model.compile(keras.optimizers.SGD(schedule), "mae")
    model.fit(column(1, 1), column(9, 9), batch_size=1, epochs=2, verbose=0)
    show("kernel", model.layers[0].kernel)


def scenario_rate_assigned_between_fits():
    """A learning rate that is assigned between two calls of `fit`.

    Uses: keras.optimizers.SGD, keras.Model.fit
    """
    model = line()
    model.compile(keras.optimizers.SGD(1.0), "mae")
    model.fit(column(1), column(9), verbose=0)
    model.optimizer.learning_rate = 0.25
    model.fit(column(1), column(9), verbose=0)
    show("kernel", model.layers[0].kernel)


def scenario_time_based_decay():
    """Training with the optimizer's old `decay` argument.

    Uses: keras.optimizers.SGD(decay)
    """
    model = line()
    try:
        model.compile(keras.optimizers.SGD(1.0, decay=1.0), "mae")
    except ValueError:
        show("kernel", "refused")
        return
    model.fit(column(1), column(9), epochs=2, verbose=0)
    show("kernel", model.layers[0].kernel)


def scenario_averaged_weights_after_fit():
    """The weights that `fit` leaves when the optimizer keeps a moving average of them.

    Uses: keras.optimizers.SGD(use_ema), keras.Model.fit
    """
    model = line()
    model.compile(keras.optimizers.SGD(1.0, use_ema=True, ema_momentum=0.5), "mae")
    model.fit(column(1), column(9), epochs=3, verbose=0)
    show("kernel", model.layers[0].kernel)


def scenario_early_stopping_used_twice():
    """One EarlyStopping callback that is passed to the `fit` of two models, as in k-fold loops.

    Uses: keras.callbacks.EarlyStopping, keras.Model.fit(callbacks)
    """
    stop = keras.callbacks.EarlyStopping("loss", patience=2)
    for label in (10, 100):
        model = line()
        model.compile(keras.optimizers.SGD(1.0), "mae")
        history = model.fit(column(1), column(label), epochs=5, callbacks=[stop], verbose=0)
    show("epochs of the second model", len(history.epoch))


def scenario_stop_in_the_middle_of_an_epoch():
    """A callback that sets `stop_training` after the first batch.

    Uses: keras.callbacks.Callback, keras.Model.fit(callbacks)
    """

    class Stop(keras.callbacks.Callback):
        def on_train_batch_end(self, batch, logs=None):
            self.model.stop_training = True

    model = line()
    model.compile("sgd", "mae")
    model.fit(np.ones((4, 1)), np.ones((4, 1)), batch_size=1, callbacks=[Stop()], verbose=0)
    show("steps taken", int(model.optimizer.iterations.numpy()))


def scenario_callback_evaluates_during_fit():
    """The history's loss when a callback evaluates other data at the end of each epoch.

    Uses: keras.callbacks.Callback, keras.Model.evaluate, keras.Model.fit(callbacks)
    """

    class Test(keras.callbacks.Callback):
        def on_epoch_end(self, epoch, logs=None):
            logs["test_loss"] = self.model.evaluate(column(0), column(100), verbose=0)

    model = line()
    model.compile("sgd", "mae")
    history = model.fit(column(0), column(1), epochs=2, callbacks=[Test()], verbose=0)
    show("loss", history.history["loss"])
    show("test loss", history.history.get("test_loss"))


def scenario_batch_statistics_after_fit():
    """The moving statistics of BatchNormalization after an epoch with validation.

    Uses: keras.layers.BatchNormalization, keras.Model.fit(validation_data)
    """
    norm = keras.layers.BatchNormalization(momentum=0.5)
    model = keras.Sequential([keras.Input((2, 1, 1)), norm])
    model.compile("sgd", "mse")
    x = np.array([0.0, 2.0, 4.0, 6.0]).reshape(2, 2, 1, 1)
    model.fit(x, x, validation_data=(x + 100, x), verbose=0)
    show("moving mean", norm.moving_mean)
    show("moving variance", norm.moving_variance)


def scenario_small_convolutional_classifier():
    """A step of training for a small convolutional classifier of uint8 images.

    Uses: keras.layers.Conv2D, keras.layers.MaxPooling2D, keras.Model.fit
    """
    layers = [
        keras.Input((4, 4, 1)),
        keras.layers.Rescaling(1 / 255),
        keras.layers.Conv2D(2, 3, padding="same", activation="relu"),
        keras.layers.MaxPooling2D(),
        keras.layers.Flatten(),
        keras.layers.Dense(3),
    ]
    model = fix_weights(keras.Sequential(layers))
    model.compile("sgd", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    images = (7 * np.arange(32)).astype("uint8").reshape(2, 4, 4, 1)
    model.fit(images, np.array([0, 2], "uint8"), shuffle=False, verbose=0)
    show("convolution's kernel", model.layers[1].kernel)


def scenario_label_beyond_the_classes():
    """Training on a label that is larger than the number of classes.

    Uses: keras.losses.SparseCategoricalCrossentropy, keras.Model.fit
    """
    dense = keras.layers.Dense(2, activation="softmax", kernel_initializer="zeros")
    model = keras.Sequential([keras.Input((1,)), dense])
    model.compile("sgd", keras.losses.SparseCategoricalCrossentropy())
    try:
        loss = model.fit(column(1, 1), np.array([1, 2]), verbose=0).history["loss"]
    except Exception:
        loss = "refused"
    show("loss", loss)
