# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Fitting an empty dataset blames train_function, or trains on nothing, and does not name the cause"
# source = 'A Stack Overflow question on a custom training step that fails with "Unexpected result of train_function"'
# upstream = "bug"
# raises = "ValueError"
# match = 'Unexpected result of .train_function. \(Empty logs\)\. Please use'
# refusal = "fit raises an error that names an empty dataset as a cause. It still cannot train."
#
# [[tool.tfrepro.signatures]]
# raises = "AssertionError"
# match = 'fit did not say that the dataset is empty'
#
# [tool.tfrepro.diagnose]
# patterns = ['Unexpected result of .?train_function']
# tell = "The dataset yields nothing: next(iter(dataset)) raises StopIteration."
# ///
"""A TFRecordDataset over an empty list of files is valid, and yields nothing.

fit() then runs no step and has no logs. Keras 2 reports that as a fault of the training function,
which sends the user to debug a sound train_step. Keras 3 trips over the missing logs, or returns as
if it had trained. Its "ran out of data" warning does not count: good data of unknown length gets it too.
"""

import glob
import re
import tempfile

import tensorflow as tf


class TwoInputs(tf.keras.Model):
    def train_step(self, pair):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(self(list(pair)) ** 2)
        weights = self.trainable_weights
        self.optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
        return {"error": loss}


def fit(records, **options):
    inputs = [tf.keras.Input((2,)), tf.keras.Input((2,))]
    model = TwoInputs(inputs, tf.keras.layers.Dense(1)(tf.keras.layers.concatenate(inputs)))
    model.compile("sgd", **options)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(records):
            with tf.io.TFRecordWriter(f"{folder}/{number}.tfrecord") as writer:
                writer.write(b"record")
        files = tf.data.TFRecordDataset(glob.glob(f"{folder}/*.tfrecord"))
        pairs = files.map(lambda record: (tf.ones(2), tf.ones(2))).batch(2)
        return model.fit(pairs, verbose=0).history


def control(**options):
    assert len(fit(records=2, **options)["error"]) == 1


def reproduce(**options):
    control(**options)
    try:
        history = fit(records=0, **options)
    except ValueError as error:
        if not re.search("empty (array or )?dataset", str(error)):
            raise
    except TypeError as error:
        raise AssertionError(f"fit did not say that the dataset is empty: {error}") from error
    else:
        raise AssertionError(f"fit did not say that the dataset is empty: it returned {history}")


def workaround_supply_records():
    """Check that the list of files is not empty, and point it at the records."""
    control()


def workaround_run_eagerly():
    """Compile with run_eagerly=True, as the message advises."""
    reproduce(run_eagerly=True)


if __name__ == "__main__":
    reproduce()
