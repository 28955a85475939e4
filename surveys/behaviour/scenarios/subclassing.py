"""Subclassed models and layers, freezing, and transfer learning."""

import numpy as np
import tensorflow as tf
from showing import show
from tensorflow import keras


def dropout_in_fit(model):
    """Tell whether a model that only applies dropout changes its input during `fit`."""
    ones = np.ones((2, 50), "float32")
    model.compile("sgd", "mae")
    return model.fit(ones, ones, verbose=0).history["loss"][0] > 0.5


def identity_dense(width=50):
    return keras.layers.Dense(width, use_bias=False, kernel_initializer="identity")


def train_one_step(model):
    """Take a step that adds 1 to each trainable factor of a product of ones."""
    model.compile(keras.optimizers.SGD(1.0), "mae")
    return model.fit(np.ones((1, 1), "float32"), np.array([[9.0]]), verbose=0)


def normalizer():
    return keras.layers.BatchNormalization(momentum=0.5)


BATCH = np.array([[2.0], [6.0]], "float32")


def scenario_dropout_without_training_argument():
    """Dropout during `fit` in a subclassed model whose `call` has no `training` argument.

    Uses: keras.Model.call, keras.layers.Dropout, keras.Model.fit
    """

    class Net(keras.Model):
        def __init__(self):
            super().__init__()
            self.dense = identity_dense()
            self.dropout = keras.layers.Dropout(0.5)

        def call(self, x):
            return self.dropout(self.dense(x))

    show("dropout was on", dropout_in_fit(Net()))


def scenario_normalization_without_training_argument():
    """BatchNormalization during `fit` in a subclassed model whose `call` has no `training`.

    Uses: keras.Model.call, keras.layers.BatchNormalization, keras.Model.fit
    """

    class Net(keras.Model):
        def __init__(self):
            super().__init__()
            self.norm = normalizer()

        def call(self, x):
            return self.norm(x)

    model = Net()
    model.compile("sgd", "mse")
    model.fit(BATCH, BATCH, verbose=0)
    show("moving mean", model.norm.moving_mean)


def scenario_training_argument_not_passed_on():
    """Dropout during `fit` when a model's `call` takes `training` but does not pass it on.

    Uses: keras.Model.call, keras.layers.Dropout, keras.Model.fit
    """

    class Net(keras.Model):
        def __init__(self):
            super().__init__()
            self.dense = identity_dense()
            self.dropout = keras.layers.Dropout(0.5)

        def call(self, x, training=False):
            return self.dropout(self.dense(x))

    show("dropout was on", dropout_in_fit(Net()))


def scenario_training_in_keyword_arguments():
    """Dropout during `fit` when a model's `call` takes `**kwargs` and passes them on.

    Uses: keras.Model.call, keras.layers.Dropout, keras.Model.fit
    """

    class Net(keras.Model):
        def __init__(self):
            super().__init__()
            self.dense = identity_dense()
            self.dropout = keras.layers.Dropout(0.5)

        def call(self, x, **kwargs):
            return self.dropout(self.dense(x), **kwargs)

    show("dropout was on", dropout_in_fit(Net()))


def scenario_dropout_inside_own_layer():
    """Dropout during `fit` inside a custom layer whose `call` has no `training` argument.

    Uses: keras.layers.Layer.call, keras.layers.Dropout, keras.Model.fit
    """

    class Block(keras.layers.Layer):
        def __init__(self):
            super().__init__()
            self.dropout = keras.layers.Dropout(0.5)

        def call(self, x):
            return self.dropout(x)

    model = keras.Sequential([keras.Input((50,)), identity_dense(), Block()])
    show("dropout was on", dropout_in_fit(model))


def scenario_training_defaults_to_true():
    """What `predict` passes to a custom layer whose `training` argument defaults to True.

    Uses: keras.layers.Layer.call, keras.Model.predict
    """

    class Flag(keras.layers.Layer):
        def call(self, x, training=True):
            return x * (1.0 if training else 0.0)

    inputs = keras.Input((1,))
    model = keras.Model(inputs, Flag()(inputs))
    show("training in predict", bool(model.predict(np.ones((1, 1)), verbose=0)[0, 0]))
    show("training in a direct call", bool(model(tf.ones((1, 1)))[0, 0]))


def scenario_base_called_with_training_false():
    """BatchNormalization in an unfrozen base that was called with `training=False`, in `fit`.

    Uses: keras.layers.BatchNormalization, keras.Model(inputs), keras.Model.fit
    """
    norm = normalizer()
    base = keras.Sequential([keras.Input((1,)), norm])
    inputs = keras.Input((1,))
    model = keras.Model(inputs, base(inputs, training=False))
    model.compile("sgd", "mse")
    model.fit(BATCH, BATCH, verbose=0)
    show("moving mean", norm.moving_mean)


def scenario_frozen_normalization():
    """A frozen BatchNormalization uses its moving statistics in training.

    Uses: keras.layers.BatchNormalization, keras.layers.Layer.trainable
    """
    base = keras.Sequential([keras.Input((1,)), normalizer()])
    base.trainable = False
    show("output", base(BATCH, training=True))
    show("moving mean", base.layers[0].moving_mean)


def scenario_dropout_in_frozen_base():
    """Dropout in a frozen base model during `fit`.

    Uses: keras.layers.Dropout, keras.layers.Layer.trainable
    """
    base = keras.Sequential([keras.Input((50,)), keras.layers.Dropout(0.5)])
    base.trainable = False
    show("dropout was on", dropout_in_fit(keras.Sequential([base, identity_dense()])))


def scenario_one_layer_of_frozen_base_unfrozen():
    """Fine-tuning one layer of a base model that itself stays frozen.

    Uses: keras.layers.Layer.trainable, keras.Model.fit
    """
    base = keras.Sequential([keras.Input((1,)), identity_dense(1), identity_dense(1)])
    base.trainable = False
    base.layers[-1].trainable = True
    train_one_step(keras.Sequential([base, identity_dense(1)]))
    show("kernels of the base", [layer.kernel for layer in base.layers])


def scenario_frozen_after_compile():
    """Training a layer that was frozen after `compile`, without compiling again.

    Uses: keras.layers.Layer.trainable, keras.Model.fit
    """
    model = keras.Sequential([keras.Input((1,)), identity_dense(1), identity_dense(1)])
    model.compile(keras.optimizers.SGD(1.0), "mae")
    model.layers[0].trainable = False
    model.fit(np.ones((1, 1)), np.array([[9.0]]), verbose=0)
    show("frozen kernel", model.layers[0].kernel)


def scenario_layer_added_to_frozen_model():
    """The trainable weights of a frozen model to which a layer is added afterwards.

    Uses: keras.Sequential.add, keras.layers.Layer.trainable
    """
    inputs = keras.Input((1,))
    base = keras.Sequential([keras.layers.Dense(1)])
    base.trainable = False
    base.add(keras.layers.Dense(1))
    show("trainable weights", len(keras.Model(inputs, base(inputs)).trainable_weights))


def scenario_constant_weight_after_unfreezing():
    """Whether unfreezing a layer makes trainable a weight that was added as not trainable.

    Uses: keras.layers.Layer.add_weight(trainable), keras.layers.Layer.trainable
    """

    class Counter(keras.layers.Layer):
        def __init__(self):
            super().__init__()
            self.count = self.add_weight(name="count", shape=(), trainable=False)

    layer = Counter()
    layer.trainable = False
    layer.trainable = True
    show("trainable weights", len(layer.trainable_weights))


def scenario_layers_in_list_and_dict():
    """The order of `get_weights` for a model that keeps its layers in a dict and a list.

    Uses: keras.Model.call, keras.Model.get_weights
    """

    class Net(keras.Model):
        def __init__(self):
            super().__init__()
            self.heads = {"z": keras.layers.Dense(1), "a": keras.layers.Dense(2)}
            self.blocks = []
            self.blocks.append(keras.layers.Dense(3))

        def call(self, x):
            x = self.blocks[0](x)
            return self.heads["z"](x), self.heads["a"](x)

    model = Net()
    model(tf.ones((1, 4)))
    show("shapes", [weight.shape for weight in model.get_weights()])


def scenario_order_of_own_and_inner_weights():
    """The order of `get_weights` for a custom layer with trainable and other weights.

    Uses: keras.layers.Layer.add_weight, keras.layers.Layer.get_weights
    """

    class Block(keras.layers.Layer):
        def __init__(self):
            super().__init__()
            self.table = self.add_weight(name="table", shape=(1,), trainable=False)
            self.dense = keras.layers.Dense(2, use_bias=False)
            self.scale = self.add_weight(name="scale", shape=(3,))

        def call(self, x):
            return self.dense(x)

    layer = Block()
    layer(tf.ones((1, 2)))
    show("shapes", [weight.shape for weight in layer.get_weights()])


def scenario_variable_counts_calls():
    """A tf.Variable of a custom layer that counts the batches of `predict`.

    Uses: tf.Variable, keras.layers.Layer.call
    """

    class Counter(keras.layers.Layer):
        def __init__(self):
            super().__init__()
            self.calls = tf.Variable(0.0, trainable=False)

        def call(self, x):
            self.calls.assign_add(1.0)
            return x

    counter = Counter()
    keras.Sequential([counter]).predict(np.ones((3, 1)), batch_size=1, verbose=0)
    show("calls", float(counter.calls.numpy()))


def scenario_added_loss_in_fit():
    """A loss that a layer adds with `add_loss`, in `fit`.

    Uses: keras.layers.Layer.add_loss, keras.Model.fit
    """

    class Penalty(keras.layers.Layer):
        def call(self, x):
            self.add_loss(0.25 * tf.reduce_sum(x))
            return x

    model = keras.Sequential([keras.Input((1,)), identity_dense(1), Penalty()])
    show("loss", train_one_step(model).history["loss"])
    show("kernel", model.layers[0].kernel)


def scenario_added_loss_for_each_sample():
    """A layer that passes `add_loss` one value for each sample, as variational autoencoders do.

    Uses: keras.layers.Layer.add_loss, keras.Model.evaluate
    """

    class Penalty(keras.layers.Layer):
        def call(self, x):
            self.add_loss(tf.reduce_sum(x, axis=1))
            return x

    model = keras.Sequential([keras.Input((1,)), Penalty()])
    model.compile("sgd", "mae")
    try:
        loss = model.evaluate(BATCH, BATCH, verbose=0)
    except ValueError:
        loss = "refused"
    show("loss", loss)


def scenario_added_losses_of_repeated_calls():
    """`model.losses` after two calls of a model that uses one `add_loss` layer twice.

    Uses: keras.layers.Layer.add_loss, keras.Model.losses
    """

    class Double(keras.layers.Layer):
        def call(self, x):
            self.add_loss(tf.reduce_sum(x))
            return 2 * x

    layer, inputs = Double(), keras.Input((1,))
    model = keras.Model(inputs, layer(layer(inputs)))
    model(tf.constant([[100.0]]))
    model(tf.constant([[1.0]]))
    show("losses", sorted(float(loss) for loss in model.losses))


def scenario_metric_of_a_layer():
    """A metric that a custom layer owns and updates is reported and reset by `evaluate`.

    Uses: keras.metrics.Mean, keras.layers.Layer.call, keras.Model.evaluate
    """

    class Watch(keras.layers.Layer):
        def __init__(self):
            super().__init__()
            self.mean = keras.metrics.Mean(name="activation")

        def call(self, x):
            self.mean.update_state(x)
            return x

    model = keras.Sequential([keras.Input((1,)), Watch()])
    model.compile("sgd", "mae")
    model(100 * BATCH)
    show("metric", model.evaluate(BATCH, BATCH, return_dict=True, verbose=0).get("activation"))


def scenario_weight_without_initializer():
    """Whether `add_weight` without an initializer gives zeros or random values.

    Uses: keras.layers.Layer.add_weight
    """
    weight = keras.layers.Layer().add_weight(name="bias", shape=(50,))
    show("all zeros", not weight.numpy().any())
