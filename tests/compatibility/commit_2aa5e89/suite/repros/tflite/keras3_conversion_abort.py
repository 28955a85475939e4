# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Converting a Keras 3 model to TFLite aborts the process, or gives a model without its weights"
# source = "https://github.com/tensorflow/tensorflow/issues/63987"
# upstream = "bug"
# kind = "crash"
# signal = "SIGABRT"
# match = 'LLVM ERROR: Failed to infer result type'
#
# [[tool.tfrepro.signatures]]
# raises = "RuntimeError"
# match = 'read_variable\.cc:\d+ variable != nullptr was not true'
#
# [[tool.tfrepro.signatures]]
# raises = "AssertionError"
# match = 'the converted model returns \S+ in place of'
#
# [tool.tfrepro.diagnose]
# patterns = ["ReadVariableOp.*error: missing attribute 'value'"]
# ///
"""The converter fails to freeze the variables of a Keras 3 model into constants.

At first it builds a constant that has no value, and the compiler aborts the process. From 2.17,
from_keras_model works, but tf.saved_model.save followed by from_saved_model does not: it aborts,
or gives a model that raises when invoked, or one that silently returns wrong numbers.
"""

import tempfile

import tensorflow as tf
import numpy as np


def make_model(keras):
    model = keras.Sequential([keras.Input([2]), keras.layers.Dense(1)])
    model.set_weights([np.array([[2.0], [3.0]]), np.array([4.0])])
    return model


def check(converter):
    interpreter = tf.lite.Interpreter(model_content=converter.convert())
    interpreter.allocate_tensors()
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], np.ones([1, 2], "float32"))
    interpreter.invoke()
    result = interpreter.get_tensor(interpreter.get_output_details()[0]["index"]).item()
    assert result == 9, f"the converted model returns {result} in place of 9"


def check_saved(model, save):
    with tempfile.TemporaryDirectory() as folder:
        save(model, folder)
        check(tf.lite.TFLiteConverter.from_saved_model(folder))


def check_both_routes(keras):
    check(tf.lite.TFLiteConverter.from_keras_model(make_model(keras)))
    check_saved(make_model(keras), tf.saved_model.save)


def reproduce():
    check_both_routes(tf.keras)


def workaround_export():
    """Write the SavedModel with model.export(folder), and convert it with from_saved_model."""
    check_saved(make_model(tf.keras), lambda model, folder: model.export(folder))


def workaround():
    """Build the model with Keras 2, from the tf-keras package."""
    import tf_keras

    check_both_routes(tf_keras)


if __name__ == "__main__":
    reproduce()
