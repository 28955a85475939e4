"""What the generated calls do with a layer, a loss, an optimizer and so on."""

import os
import tempfile

import numpy as np
import tensorflow as tf
from showing import fix_weights, floats, integers, show, show_roughly
from tensorflow import keras


def show_defaults(made):
    for name, value in made.get_config().items():
        is_plain = isinstance(value, (bool, int, float, str, np.floating))
        # Keras 3 spells these three differently, with the same meaning.
        if is_plain and name not in ("name", "dtype", "reduction"):
            show(f"default of {name}", value)


def masked(values):
    """Hide the last step of the first row, and the first step of the second row."""
    values[0, -1] = values[1, 0] = 0
    return keras.layers.Masking()(tf.constant(values))


def padded(values):
    """Hide the last two steps of the first row, as padding does."""
    values[0, -2:] = 0
    return keras.layers.Masking()(tf.constant(values))


def pixels(*shape):
    return integers(256, *shape).astype("float32")


def one_number(outputs):
    """Add up the outputs with unequal weights, so that each one has its own gradient."""
    total = 0.0
    for output in tf.nest.flatten(outputs):
        total += tf.reduce_sum(tf.cast(output, "float32") * floats(*output.shape))
    return total


def observe_layer(layer, *inputs, **keywords):
    inputs = tf.nest.map_structure(tf.convert_to_tensor, inputs)
    layer(*inputs, **keywords)
    fix_weights(layer)
    output = layer(*inputs, **keywords)
    show("output", output)
    show("mask", getattr(tf.nest.flatten(output)[0], "_keras_mask", None))
    watched = [each for each in tf.nest.flatten(inputs) if each.dtype.is_floating]
    with tf.GradientTape() as tape:
        tape.watch(watched)
        output = layer(*inputs, training=True, **keywords)
        total = one_number(output)
    show("output in training", output)
    show("penalty", sum(float(loss) for loss in layer.losses))
    by_input, by_weight = tape.gradient(total, [watched, list(layer.trainable_weights)])
    show("gradient of the input", by_input)
    sizes = [float(tf.reduce_sum(tf.abs(each))) for each in by_weight if each is not None]
    show("sizes of the weights' gradients", sorted(sizes))
    if layer.non_trainable_weights:
        show("output after training", layer(*inputs, **keywords))


def observe_penalty(layer, *inputs):
    inputs = tf.nest.map_structure(tf.convert_to_tensor, inputs)
    layer(*inputs)
    fix_weights(layer)(*inputs)
    show("penalty", sum(float(loss) for loss in layer.losses))


def observe_weights(layer, *inputs):
    layer(*tf.nest.map_structure(tf.convert_to_tensor, inputs))
    whole = [each for each in layer.get_weights() if each.size > 1 and (each % 1 == 0).all()]
    show("means of the weights that are not random", sorted(float(each.mean()) for each in whole))
    constrained = [list(weight.shape) for weight in layer.weights if weight.constraint]
    show("shapes of the constrained weights", sorted(constrained))


def observe_stateful(layer, values):
    values = tf.convert_to_tensor(values)
    layer(values)
    for weight in layer.trainable_weights:
        weight.assign(0.5 * floats(*weight.shape))
    layer.reset_states()
    show("first output", layer(values))
    show("second output", layer(values))


def ever_differs(call, other):
    """Try often enough that chance cannot hide randomness."""
    for _ in range(24):
        first, second = tf.nest.flatten(call())[0], tf.nest.flatten(other())[0]
        if first.shape != second.shape or not np.allclose(first, second, atol=1e-3):
            return True
    return False


def observe_random_layer(layer, *inputs):
    inputs = tf.nest.map_structure(tf.convert_to_tensor, inputs)
    layer(*inputs, training=False)
    fix_weights(layer)
    fixed = layer(*inputs, training=False)
    show("output in inference", fixed)

    def train():
        return layer(*inputs, training=True)

    show("dtype in training", tf.nest.flatten(train())[0].dtype.name)
    show("training changes the output", ever_differs(train, lambda: fixed))
    show("each training call is different", ever_differs(train, train))


def observe_noise(layer, values):
    observe_random_layer(layer, values)
    many = tf.ones((2000, *values.shape[1:]))
    show("on without the training argument", not np.allclose(layer(many), many))
    show_roughly("spread of the noise", np.std(layer(many, training=True)))


def observe_adapted(layer, data, values):
    layer.adapt(data)
    show("output", layer(values))
    if hasattr(layer, "get_vocabulary"):
        show("vocabulary", [str(word) for word in layer.get_vocabulary()])


def observe_function(function, values):
    values = tf.convert_to_tensor(values)
    with tf.GradientTape() as tape:
        if values.dtype.is_floating:
            tape.watch(values)
        output = function(values)
        total = one_number(output)
    show("output", output)
    if values.dtype.is_floating:
        show("gradient", tape.gradient(total, values))


def observe_loss(loss, targets, predictions, **keywords):
    predictions = tf.convert_to_tensor(predictions)
    with tf.GradientTape() as tape:
        tape.watch(predictions)
        value = loss(tf.constant(targets), predictions, **keywords)
    show("value", value)
    if value.dtype.is_floating:
        show("gradient", tape.gradient(value, predictions))


def observe_metric(metric, *data, **keywords):
    data = [tf.convert_to_tensor(each) for each in data]
    metric.update_state(*data, **keywords)
    show("result", metric.result())
    metric.update_state(*[each[:1] for each in data])
    show("result after a second, smaller batch", metric.result())
    metric.reset_state()
    show("result after a reset", metric.result())


def rows(indices):
    """Make the gradient that an embedding of four rows has when these rows are looked up."""
    values = tf.constant(floats(len(indices), 2))
    return tf.IndexedSlices(values, tf.constant(indices), tf.constant([4, 2]))


def observe_optimizer(optimizer, kernel_gradient):
    layer = keras.layers.Dense(2)
    layer.build((None, 4))
    start = fix_weights(layer).get_weights()
    for step in (1, 2, 3):
        gradients = [kernel_gradient, tf.constant([0.5 * step, -2.0])]
        optimizer.apply_gradients(zip(gradients, layer.trainable_weights))
        if step != 2:
            show(f"kernel's change after step {step}", layer.get_weights()[0] - start[0])
    show("bias's change after step 3", layer.get_weights()[1] - start[1])


def observe_schedule(schedule, steps):
    show("learning rates", [float(schedule(step)) for step in steps])


def observe_initializer(initializer, shape):
    values = np.asarray(initializer(shape))
    show("dtype", values.dtype.name)
    show_roughly("standard deviation", values.std())
    show_roughly("99th percentile", np.percentile(values, 99))
    show_roughly("share above zero", (values > 0).mean())
    show("a second call gives the same values", np.array_equal(values, initializer(shape)))


def observe_callback(callback, scores):
    """Train for an epoch for each score, which the callback sees as `val_loss` and `val_acc`."""
    os.chdir(tempfile.mkdtemp())

    def give_score(epoch, logs):
        logs["val_loss"] = logs["val_acc"] = scores[epoch]

    scoring = keras.callbacks.LambdaCallback(on_epoch_end=give_score)
    dense = keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros")
    model = keras.Sequential([keras.Input((1,)), dense])
    # Each step adds the learning rate to the weight, so the weight tells which epoch it is from.
    model.compile(keras.optimizers.SGD(1.0), "mae", run_eagerly=True)
    data = tf.data.Dataset.from_tensors((np.ones((1, 1), "float32"), np.full((1, 1), 99.0)))
    history = model.fit(data, epochs=len(scores), callbacks=[scoring, callback], verbose=0)
    show("epochs run", len(history.epoch))
    show("final weight", float(dense.get_weights()[0][0, 0]))
    show("final learning rate", float(np.asarray(model.optimizer.learning_rate)))
    show("files written", sorted(os.listdir(".")))
    if os.path.exists("log.csv"):
        with open("log.csv") as log:
            show("log", log.read().split())


def folder_of(files):
    """Write files, given by their paths, into a new folder."""
    folder = tempfile.mkdtemp()
    for path, content in files.items():
        tf.io.write_file(os.path.join(folder, path), content)
    return folder


def text_folder():
    names = ["dog/2", "dog/10", "Cat/1", "Cat/3", "ant/1"]
    return folder_of({f"{name}.txt": f"text of {name}" for name in names})


def image_folder():
    images = tf.cast(pixels(5, 4, 6, 3), "uint8")
    names = ["dog/2", "dog/10", "Cat/1", "Cat/3", "ant/1"]
    return folder_of({f"{name}.png": tf.io.encode_png(x) for name, x in zip(names, images)})


def audio_folder():
    names = ["dog/2", "dog/10", "Cat/1", "ant/1"]
    sounds = [tf.audio.encode_wav(sound, 8000) for sound in floats(4, 6, 1)]
    return folder_of({f"{name}.wav": sound for name, sound in zip(names, sounds)})


def observe_dataset(datasets):
    for number, dataset in enumerate(tf.nest.flatten(datasets), start=1):
        show(f"batches of dataset {number}", list(dataset))
