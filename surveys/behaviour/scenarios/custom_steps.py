"""Custom training steps and loops, clipping, and mixed precision."""

# Python 3.9 has no zip(strict=).

import numpy as np
import tensorflow as tf
from showing import show
from tensorflow import keras


def line(kind=keras.Model, **options):
    """Make the model y = kernel * x, with a kernel of 1."""
    inputs = keras.Input((1,))
    dense = keras.layers.Dense(1, use_bias=False, kernel_initializer="ones", **options)
    return kind(inputs, dense(inputs))


def column(*values):
    return np.array(values, "float32").reshape(-1, 1)


class GuideModel(keras.Model):
    """The model of the guide "Customize what happens in fit", for TensorFlow 2."""

    def train_step(self, data):
        x, y = data
        with tf.GradientTape() as tape:
            y_pred = self(x, training=True)
            loss = self.compiled_loss(y, y_pred, regularization_losses=self.losses)
        gradients = tape.gradient(loss, self.trainable_variables)
        self.optimizer.apply_gradients(zip(gradients, self.trainable_variables))
        self.compiled_metrics.update_state(y, y_pred)
        return {metric.name: metric.result() for metric in self.metrics}


def scenario_loss_reported_by_compiled_loss():
    """The loss that `fit` reports for a `train_step` that uses `compiled_loss`.

    Uses: keras.Model.train_step, keras.Model.compiled_loss
    """
    model = line(GuideModel)
    model.compile("sgd", "mae", metrics=["mse"])
    show("loss", float(model.fit(column(1), column(9), verbose=0).history["loss"][0]))


def scenario_penalty_passed_to_compiled_loss():
    """A kernel's penalty in a `train_step` that passes `regularization_losses`.

    Uses: keras.Model.compiled_loss(regularization_losses)
    """
    model = line(GuideModel, kernel_regularizer=keras.regularizers.L1(0.25))
    model.compile(keras.optimizers.SGD(1.0), "mae", metrics=["mse"])
    model.fit(column(1), column(9), verbose=0)
    show("kernel", model.layers[-1].kernel)


def scenario_train_step_returns_plain_values():
    """The history of a `train_step` that returns each batch's value without a metric.

    Uses: keras.Model.train_step
    """

    class Net(keras.Model):
        def train_step(self, data):
            return {"label": tf.reduce_mean(data[1])}

    model = line(Net)
    model.compile("sgd")
    history = model.fit(column(0, 0), column(2, 8), batch_size=1, shuffle=False, verbose=0)
    show("value for the epoch", float(history.history["label"][0]))


def scenario_tracker_is_reset_each_epoch():
    """A model's own loss tracker is reset at the start of each epoch.

    Uses: keras.Model.train_step, keras.metrics.Sum
    """

    class Net(keras.Model):
        def __init__(self):
            super().__init__()
            self.total = keras.metrics.Sum(name="total")

        def call(self, x):
            return x

        def train_step(self, data):
            self.total.update_state(data)
            return {"total": self.total.result()}

    model = Net()
    model.compile("sgd")
    history = model.fit(column(1, 2), batch_size=1, epochs=2, verbose=0)
    show("totals", [float(total) for total in history.history["total"]])


def scenario_test_step_returns_plain_values():
    """What `evaluate` returns for a `test_step` whose keys are not in alphabetical order.

    Uses: keras.Model.test_step, keras.Model.evaluate
    """

    class Net(keras.Model):
        def test_step(self, data):
            return {"loss": tf.constant(1.0), "kl": tf.constant(2.0), "error": tf.constant(3.0)}

    model = line(Net)
    model.compile("sgd", "mae")
    show("results", [float(each) for each in model.evaluate(column(1), column(1), verbose=0)])


def scenario_loop_with_gradient_tape():
    """A compiled training loop that adds the model's penalties to its loss.

    Uses: tf.GradientTape, keras.Model.losses, keras.optimizers.Adam
    """
    model = line(kernel_regularizer=keras.regularizers.L2(0.5))
    optimizer = keras.optimizers.Adam(0.1)

    @tf.function
    def step(x):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(model(x, training=True) ** 2) + sum(model.losses)
        gradients = tape.gradient(loss, model.trainable_weights)
        optimizer.apply_gradients(zip(gradients, model.trainable_weights))
        return loss

    show("losses", [float(step(tf.ones((2, 1)))) for _ in range(3)])


def scenario_gradient_for_frozen_weights():
    """Whether a tape watches the weights of a layer that was frozen after it was built.

    Uses: tf.GradientTape, keras.layers.Layer.trainable
    """
    model = line()
    model.trainable = False
    with tf.GradientTape() as tape:
        output = model(tf.constant([[3.0]]))
    show("gradients", tape.gradient(output, model.weights))


def scenario_some_gradients_are_none():
    """Applying gradients when a variable does not affect the loss.

    Uses: keras.optimizers.SGD, tf.GradientTape
    """
    variables = [tf.Variable(1.0), tf.Variable(1.0)]
    with tf.GradientTape() as tape:
        loss = 3 * variables[1]
    keras.optimizers.SGD(1.0).apply_gradients(zip(tape.gradient(loss, variables), variables))
    show("variables", variables)


def scenario_constraint_of_a_tf_variable():
    """Whether an optimizer applies the constraint of a plain tf.Variable.

    Uses: tf.Variable(constraint), keras.optimizers.SGD
    """
    variable = tf.Variable([1.0], constraint=tf.nn.relu)
    keras.optimizers.SGD(1.0).apply_gradients([(tf.constant([5.0]), variable)])
    show("variable", variable)


def scenario_gradient_penalty():
    """The gradient of a gradient penalty, as in a Wasserstein GAN.

    Uses: tf.GradientTape.watch, keras.Model.trainable_weights
    """
    critic, x = line(), tf.ones((2, 1))
    with tf.GradientTape() as outer:
        with tf.GradientTape() as inner:
            inner.watch(x)
            score = critic(x, training=True) ** 2
        penalty = tf.reduce_mean((tf.norm(inner.gradient(score, x), axis=1) - 1) ** 2)
    show("gradients", outer.gradient(penalty, critic.trainable_weights))


def scenario_generator_trained_through_frozen_critic():
    """Training a GAN's generator through a frozen discriminator with `train_on_batch`.

    Uses: keras.Model.train_on_batch, keras.layers.Layer.trainable
    """
    generator, discriminator = line(), line()
    discriminator.compile("sgd", "mae")
    discriminator.trainable = False
    gan = keras.Sequential([generator, discriminator])
    gan.compile(keras.optimizers.SGD(1.0), "mae")
    gan.train_on_batch(column(1), column(9))
    show("generator", generator.get_weights())
    show("discriminator", discriminator.get_weights())


def scenario_order_of_results_on_batch():
    """The order of the list from `test_on_batch` when metrics are not named alphabetically.

    Uses: keras.Model.test_on_batch, keras.Model.compile(metrics)
    """
    model = line()
    model.compile("sgd", "mae", metrics=["mse", "mape"])
    show("loss, mse, mape", [float(each) for each in model.test_on_batch(column(1), column(4))])


def scenario_global_norm_clipped_in_fit():
    """Clipping the global norm of the gradients in `fit`.

    Uses: keras.optimizers.SGD(global_clipnorm), keras.Model.fit
    """
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1, kernel_initializer="zeros")])
    model.compile(keras.optimizers.SGD(1.0, global_clipnorm=1.0), "mse")
    model.fit(column(0.75), column(10), verbose=0)
    show("kernel and bias", model.get_weights())


def scenario_clipped_gradient_of_repeated_ids():
    """Clipping the gradient of an embedding when an id occurs several times in a batch.

    Uses: keras.optimizers.SGD(clipnorm), keras.layers.Embedding
    """
    embedding = keras.layers.Embedding(2, 1, embeddings_initializer="zeros")
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(embedding(tf.constant([1, 1, 1, 1])))
    gradients = tape.gradient(loss, embedding.weights)
    keras.optimizers.SGD(1.0, clipnorm=1.0).apply_gradients(zip(gradients, embedding.weights))
    show("embeddings", embedding.get_weights())


def scenario_fit_in_mixed_precision():
    """A step of `fit` under the global policy mixed_float16, which scales the loss.

    Uses: keras.mixed_precision.set_global_policy, keras.Model.fit
    """
    keras.mixed_precision.set_global_policy("mixed_float16")
    try:
        model = line()
        model.compile(keras.optimizers.SGD(1.0), "mae")
        model.fit(column(0.5), column(9), verbose=0)
    finally:
        keras.mixed_precision.set_global_policy("float32")
    show("kernel", model.get_weights())


def scenario_loss_scale_optimizer_in_a_loop():
    """Applying gradients that were not scaled with a LossScaleOptimizer.

    Uses: keras.mixed_precision.LossScaleOptimizer, tf.GradientTape
    """
    model = line()
    optimizer = keras.mixed_precision.LossScaleOptimizer(keras.optimizers.SGD(1.0))
    with tf.GradientTape() as tape:
        loss = model(tf.constant([[0.5]]))
    weights = model.trainable_weights
    optimizer.apply_gradients(list(zip(tape.gradient(loss, weights), weights)))
    show("kernel", model.get_weights())
