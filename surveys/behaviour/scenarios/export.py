"""Saving, loading, cloning and exporting."""

import os
import tempfile

import numpy as np
import tensorflow as tf
from showing import fix_weights, floats, show
from tensorflow import keras

ONE = np.ones((1, 1), "float32")


def temporary(name):
    return os.path.join(tempfile.mkdtemp(), name)


def scorer():
    """Make a model from "features" to "score", with a kernel of 1."""
    inputs = keras.Input((1,), name="features")
    dense = keras.layers.Dense(1, use_bias=False, kernel_initializer="ones", name="score")
    return keras.Model(inputs, dense(inputs))


def reloaded(model, name, **options):
    path = temporary(name)
    model.save(path)
    return keras.models.load_model(path, **options)


def serving_signature(model):
    path = temporary("model")
    tf.saved_model.save(model, path)
    return tf.saved_model.load(path).signatures["serving_default"]


def kernel_after_resuming(name):
    """Take a step with momentum, save and load the model, and take another step."""
    model = scorer()
    model.compile(keras.optimizers.SGD(1.0, momentum=0.5), keras.losses.MeanAbsoluteError())
    model.train_on_batch(ONE, 9 * ONE)
    model = reloaded(model, name)
    model.train_on_batch(ONE, 9 * ONE)
    return model.get_weights()


def scenario_serving_output_names():
    """The keys of the outputs in the serving signature of a saved Keras model.

    Uses: tf.saved_model.save, keras.Model
    """
    show("output keys", sorted(serving_signature(scorer()).structured_outputs))


def scenario_serving_input_names():
    """The names of the inputs in the serving signature of a saved Keras model.

    Uses: tf.saved_model.save, keras.Input(name)
    """
    price, cost = keras.Input((1,), name="price"), keras.Input((2,), name="cost")
    model = keras.Model([price, cost], keras.layers.Concatenate()([price, cost]))
    specs = serving_signature(model).structured_input_signature[1]
    show("width of each input", {name: spec.shape[1] for name, spec in specs.items()})


def scenario_exported_signatures():
    """The signatures, and their keys, of a model that is saved with `export`.

    Uses: keras.Model.export
    """
    path = temporary("model")
    scorer().export(path)
    signatures = tf.saved_model.load(path).signatures
    show("signatures", sorted(signatures))
    show("input keys", sorted(signatures["serving_default"].structured_input_signature[1]))
    show("output keys", sorted(signatures["serving_default"].structured_outputs))


def scenario_exported_model_is_in_inference_mode():
    """The output of an exported model that has BatchNormalization and Dropout.

    Uses: keras.Model.export, keras.layers.Dropout
    """
    layers = [keras.Input((2,)), keras.layers.BatchNormalization(), keras.layers.Dropout(0.5)]
    path = temporary("model")
    fix_weights(keras.Sequential(layers)).export(path)
    loaded = tf.saved_model.load(path)
    show("output", loaded.serve(tf.ones((1, 2))))


def scenario_training_resumed_from_h5():
    """Training goes on with the optimizer's momentum after a round trip through an .h5 file.

    Uses: keras.models.load_model, keras.Model.save
    """
    show("kernel", kernel_after_resuming("model.h5"))


def scenario_training_resumed_from_keras_file():
    """Training goes on with the optimizer's momentum after a round trip through a .keras file.

    Uses: keras.models.load_model, keras.Model.save
    """
    show("kernel", kernel_after_resuming("model.keras"))


def scenario_loss_by_short_name_in_h5():
    """Loading an .h5 file of a model that was compiled with `loss="mse"`.

    Uses: keras.models.load_model, keras.Model.compile(loss)
    """
    model = scorer()
    model.compile("sgd", "mse")
    show("loss", reloaded(model, "model.h5").evaluate(ONE, 4 * ONE, verbose=0))


def scenario_loss_weights_after_loading():
    """Whether a loaded model keeps the `loss_weights` that it was compiled with.

    Uses: keras.models.load_model, keras.Model.compile(loss_weights)
    """
    model = scorer()
    model.compile("sgd", keras.losses.MeanAbsoluteError(), loss_weights=[0.25])
    show("loss", reloaded(model, "model.keras").evaluate(ONE, 9 * ONE, verbose=0))


def scenario_frozen_base_after_loading():
    """Whether a nested model that was frozen is still frozen after loading.

    Uses: keras.models.load_model, keras.layers.Layer.trainable
    """
    base = scorer()
    base.trainable = False
    inputs = keras.Input((1,))
    loaded = reloaded(keras.Model(inputs, keras.layers.Dense(1)(base(inputs))), "model.keras")
    show("trainable weights", len(loaded.trainable_weights))
    show("base is trainable", loaded.layers[1].trainable)


def scenario_weights_loaded_after_unfreezing():
    """Loading weights that were saved while a nested model was partly frozen.

    Uses: keras.Model.load_weights, keras.layers.Layer.trainable
    """
    first, second = (keras.layers.Dense(1, use_bias=False) for _ in range(2))
    model = keras.Sequential([keras.Input((1,)), keras.Sequential([first, second])])
    model.set_weights([ONE, 2 * ONE])
    first.trainable = False
    path = temporary("model.weights.h5")
    model.save_weights(path)
    first.trainable = True
    model.load_weights(path)
    show("kernels", [first.kernel, second.kernel])


def scenario_weights_file_and_learning_rate():
    """Whether `load_weights` replaces the learning rate of a compiled model.

    Uses: keras.Model.load_weights, keras.Model.compile(optimizer)
    """
    trained, model = scorer(), scorer()
    trained.compile(keras.optimizers.SGD(0.5), "mae")
    trained.train_on_batch(ONE, ONE)
    path = temporary("model.weights.h5")
    trained.save_weights(path)
    model.compile(keras.optimizers.SGD(0.001), "mae")
    model.load_weights(path)
    show("learning rate", float(model.optimizer.learning_rate.numpy()))


def scenario_weights_loaded_by_name():
    """Loading some layers' weights by name from the .h5 file of another model.

    Uses: keras.Model.load_weights(by_name)
    """
    path = temporary("model.h5")
    scorer().save(path)
    options = {"use_bias": False, "kernel_initializer": "zeros"}
    layers = [keras.layers.Dense(1, name=name, **options) for name in ("new", "score")]
    model = keras.Sequential([keras.Input((1,)), *layers])
    model.load_weights(path, by_name=True)
    show("kernels", model.get_weights())


def scenario_own_layer_after_loading():
    """Loading a model with a custom layer that has a config and an inner layer.

    Uses: keras.models.load_model(custom_objects), keras.layers.Layer.get_config
    """

    class Scaled(keras.layers.Layer):
        def __init__(self, factor=1.0, **kwargs):
            super().__init__(**kwargs)
            self.factor = factor
            self.dense = keras.layers.Dense(1, kernel_initializer="zeros")

        def call(self, x):
            return self.factor * self.dense(x)

        def get_config(self):
            return {**super().get_config(), "factor": self.factor}

    model = fix_weights(keras.Sequential([keras.Input((2,)), Scaled(3.0)]))
    loaded = reloaded(model, "model.keras", custom_objects={"Scaled": Scaled})
    show("output", loaded(floats(1, 2)))


def scenario_clone_keeps_layers_shared():
    """The weights of a clone of a model that uses one layer twice.

    Uses: keras.models.clone_model
    """
    inputs, dense = keras.Input((1,)), keras.layers.Dense(1, kernel_initializer="ones")
    model = keras.Model(inputs, dense(dense(inputs)))
    model.set_weights([5 * ONE, np.ones(1)])
    show("weights", keras.models.clone_model(model).get_weights())


def scenario_clone_of_compiled_model():
    """Whether the clone of a compiled model is compiled.

    Uses: keras.models.clone_model, keras.Model.compile
    """
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
    model.compile("adam", "mae")
    clone = keras.models.clone_model(model)
    show("has an optimizer", getattr(clone, "optimizer", None) is not None)


def scenario_call_arguments_in_json():
    """Whether a model that is rebuilt from JSON keeps a layer's `training=True`.

    Uses: keras.models.model_from_json, keras.layers.Dropout
    """
    inputs = keras.Input((50,))
    model = keras.Model(inputs, keras.layers.Dropout(0.5)(inputs, training=True))
    rebuilt = keras.models.model_from_json(model.to_json())
    show("dropout was on", bool(np.any(rebuilt(tf.ones((1, 50))) != 1)))


def scenario_arithmetic_in_config():
    """A model with arithmetic on its tensors that is rebuilt from its config.

    Uses: keras.Model.from_config, keras.Model.get_config
    """
    inputs = keras.Input((1,))
    model = keras.Model(inputs, 10.0 - inputs / 4.0)
    show("output", keras.Model.from_config(model.get_config())(tf.constant([[8.0]])))


def scenario_checkpoint_of_model_and_optimizer():
    """Restoring a model and its optimizer from a tf.train.Checkpoint.

    Uses: tf.train.Checkpoint, keras.optimizers.SGD
    """
    model, optimizer = scorer(), keras.optimizers.SGD(1.0, momentum=0.5)
    step = [(tf.constant(-ONE), model.trainable_weights[0])]
    optimizer.apply_gradients(step)
    checkpoint = tf.train.Checkpoint(model=model, optimizer=optimizer)
    path = checkpoint.save(temporary("checkpoint"))
    optimizer.apply_gradients(step)
    checkpoint.restore(path)
    optimizer.apply_gradients(step)
    show("kernel", model.get_weights())
    show("steps", int(optimizer.iterations.numpy()))


def scenario_lite_model_from_saved_model():
    """The output of a small Keras model that is exported and converted to TensorFlow Lite.

    Uses: tf.lite.TFLiteConverter.from_saved_model, keras.Model.export
    """
    path = temporary("model")
    fix_weights(keras.Sequential([keras.Input((2,)), keras.layers.Dense(2)])).export(path)
    lite = tf.lite.Interpreter(
        model_content=tf.lite.TFLiteConverter.from_saved_model(path).convert()
    )
    lite.allocate_tensors()
    lite.set_tensor(lite.get_input_details()[0]["index"], floats(1, 2))
    lite.invoke()
    show("output", lite.get_tensor(lite.get_output_details()[0]["index"]))
