"""Run the scripts in cases.jsonl one after another, and add what each did to found.jsonl.

A line is written as each script ends, so the first script without a line is the one that crashed.
"""

import contextlib
import gc
import io
import json
import logging
import os
import random
import runpy
import tempfile
import warnings

import numpy as np
import tensorflow as tf
from tensorflow import keras

logged = []
registered_by_keras = dict(keras.utils.get_custom_objects())


class Listener(logging.Handler):
    def emit(self, record):
        logged.append(record.getMessage())


def start_afresh(is_scenario):
    """Undo what an earlier script may have left behind."""
    os.chdir(tempfile.mkdtemp())
    # This makes Keras count its generated names from the start, and makes the next script slow.
    if is_scenario:
        keras.backend.clear_session()
    keras.backend.set_floatx("float32")
    keras.backend.set_image_data_format("channels_last")
    keras.mixed_precision.set_global_policy("float32")
    keras.utils.get_custom_objects().clear()
    keras.utils.get_custom_objects().update(registered_by_keras)
    tf.config.run_functions_eagerly(False)
    logged.clear()
    # Not TensorFlow's seed, which changes how random operations behave, and clears its caches.
    random.seed(0)
    np.random.seed(0)


def run(script, is_scenario):
    start_afresh(is_scenario)
    # AutoGraph reads a function's source, so the script must be a real file.
    with open("case.py", "w") as file:
        file.write(script)
    printed, error = io.StringIO(), None
    with warnings.catch_warnings(record=True) as warned, contextlib.redirect_stdout(printed):
        warnings.simplefilter("always", UserWarning)
        try:
            runpy.run_path(os.path.abspath("case.py"), run_name="__main__")
        except Exception as raised:
            error = [type(raised).__name__, str(raised)]
    said = [str(each.message) for each in warned if issubclass(each.category, UserWarning)]
    return {"printed": printed.getvalue(), "error": error, "warnings": said + logged}


for name in ("absl", "tensorflow"):
    logging.getLogger(name).addHandler(Listener(logging.WARNING))
    logging.getLogger(name).propagate = False
keras.layers.Dense(1)
# The collector would otherwise walk all of TensorFlow's modules again and again.
gc.freeze()
with open("cases.jsonl") as cases, open("found.jsonl", "w") as found:
    for line in cases:
        print(json.dumps(run(**json.loads(line))), file=found, flush=True)
