"""Datasets, generators and the utilities that make them."""

# Python 3.9 has no zip(strict=).

import pathlib
import tempfile

import numpy as np
import tensorflow as tf
from showing import show
from tensorflow import keras


def label_meter(**options):
    """Make a model that predicts 0 for inputs of 0, so that its loss is the mean label."""
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1, use_bias=False)])
    model.compile("sgd", "mae", **options)
    return model


def batch(label):
    return np.zeros((1, 1), "float32"), np.full((1, 1), label, "float32")


def counting(batches):
    """Make a dataset of batches whose labels are 1, 2, 3 and so on."""
    labels = np.arange(1, batches + 1, dtype="float32").reshape(-1, 1)
    return tf.data.Dataset.from_tensor_slices((0 * labels, labels)).batch(1)


def folder_of(files):
    root = pathlib.Path(tempfile.mkdtemp())
    for name, content in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(content)
    return str(root)


def png(*row):
    return tf.io.encode_png(np.array([row, row], "uint8")[..., None]).numpy()


def scenario_repeated_dataset_continues():
    """Each epoch goes on where the last one stopped in a repeated dataset.

    Uses: keras.Model.fit(steps_per_epoch), tf.data.Dataset.repeat
    """
    history = label_meter().fit(counting(5).repeat(), steps_per_epoch=2, epochs=3, verbose=0)
    show("mean label of each epoch", history.history["loss"])


def scenario_validation_steps_start_over():
    """Which batches each epoch validates on when `validation_steps` takes only some.

    Uses: keras.Model.fit(validation_steps)
    """
    history = label_meter().fit(
        counting(1), validation_data=counting(6), validation_steps=2, epochs=2, verbose=0
    )
    show("mean validation label of each epoch", history.history["val_loss"])


def scenario_dataset_of_unknown_length():
    """Two epochs on a filtered dataset, whose length is not known in advance.

    Uses: tf.data.Dataset.filter, keras.Model.fit
    """
    data = counting(4).filter(lambda x, y: y[0, 0] > 1)
    show("mean label of each epoch", label_meter().fit(data, epochs=2, verbose=0).history["loss"])


def scenario_generator_over_epochs():
    """Which batches of a Python generator each epoch trains on.

    Uses: keras.Model.fit(steps_per_epoch)
    """
    batches = (batch(label) for label in range(1, 100))
    history = label_meter().fit(batches, steps_per_epoch=2, epochs=3, verbose=0)
    show("mean label of each epoch", history.history["loss"])


def scenario_generator_of_varying_lengths():
    """A generator whose third batch has longer sequences than the first two.

    Uses: keras.Model.predict, keras.layers.GlobalAveragePooling1D
    """
    model = keras.Sequential([keras.Input((None, 1)), keras.layers.GlobalAveragePooling1D()])
    batches = ((np.full((1, length, 1), length, "float32"),) for length in (2, 2, 3))
    show("predictions", model.predict(batches, verbose=0))


def scenario_sequence_is_told_of_each_epoch():
    """When `fit` calls `on_epoch_end` of a Sequence.

    Uses: keras.utils.Sequence, keras.Model.fit
    """

    class Batches(keras.utils.Sequence):
        label = 1

        def __len__(self):
            return 2

        def __getitem__(self, index):
            return batch(self.label)

        def on_epoch_end(self):
            self.label += 1

    history = label_meter().fit(Batches(), epochs=3, shuffle=False, verbose=0)
    show("mean label of each epoch", history.history["loss"])


def scenario_sequence_is_shuffled():
    """Whether `fit` shuffles the batches of a Sequence by default.

    Uses: keras.utils.Sequence, keras.Model.fit
    """

    class Batches(keras.utils.Sequence):
        def __len__(self):
            return 16

        def __getitem__(self, index):
            return batch(index)

    means = []
    log = keras.callbacks.LambdaCallback(on_batch_end=lambda _, logs: means.append(logs["loss"]))
    label_meter().fit(Batches(), callbacks=[log], verbose=0)
    show("shuffled", not np.allclose(means, np.arange(16) / 2))


def scenario_several_steps_per_execution():
    """An epoch whose number of batches is not a multiple of `steps_per_execution`.

    Uses: keras.Model.compile(steps_per_execution), keras.Model.fit(steps_per_epoch)
    """
    model = label_meter(steps_per_execution=2)
    model.fit(counting(3).repeat(), steps_per_epoch=3, verbose=0)
    show("steps taken", int(model.optimizer.iterations.numpy()))


def scenario_arrays_with_steps_per_epoch():
    """Which rows of arrays each epoch trains on when only `steps_per_epoch` is given.

    Uses: keras.Model.fit(steps_per_epoch)
    """
    y = np.arange(1.0, 65.0).reshape(-1, 1)
    history = label_meter().fit(0 * y, y, steps_per_epoch=1, shuffle=False, verbose=0)
    show("mean label", history.history["loss"])


def scenario_images_from_directory():
    """The classes, labels and resized pixels of images that are read from folders.

    Uses: keras.utils.image_dataset_from_directory
    """
    folder = folder_of({"dog/1.png": png(0, 100), "Cat/1.png": png(50, 255)})
    data = keras.utils.image_dataset_from_directory(
        folder, image_size=(1, 3), color_mode="grayscale", shuffle=False
    )
    images, labels = next(iter(data))
    show("classes", data.class_names)
    show("labels", labels)
    show("images", images)


def scenario_image_classes_in_given_order():
    """The labels of images when `class_names` is not in alphabetical order.

    Uses: keras.utils.image_dataset_from_directory(class_names)
    """
    folder = folder_of({"dog/1.png": png(10), "cat/1.png": png(20)})
    data = keras.utils.image_dataset_from_directory(
        folder, class_names=["dog", "cat"], image_size=(1, 1), shuffle=False
    )
    images, labels = next(iter(data))
    show("label by pixel", {int(image[0, 0, 0]): int(y) for image, y in zip(images, labels)})


def scenario_texts_held_out_from_directory():
    """Which texts in folders are held out for validation.

    Uses: keras.utils.text_dataset_from_directory(validation_split)
    """
    names = ["neg/1", "neg/2", "pos/10", "pos/2", "pos/9"]
    folder = folder_of({name + ".txt": name.encode() for name in names})
    data = keras.utils.text_dataset_from_directory(
        folder, validation_split=0.5, subset="validation", shuffle=False
    )
    show("texts and labels", next(iter(data)))


def scenario_hidden_folder_among_classes():
    """Whether a hidden folder, such as Jupyter's checkpoints, counts as a class.

    Uses: keras.utils.text_dataset_from_directory
    """
    folder = folder_of({".ipynb_checkpoints/a.txt": b"a", "neg/a.txt": b"a", "pos/b.txt": b"b"})
    show("classes", keras.utils.text_dataset_from_directory(folder, shuffle=False).class_names)


def scenario_windows_with_stride():
    """Windows of a time series with a stride and a sampling rate.

    Uses: keras.utils.timeseries_dataset_from_array(sampling_rate)
    """
    series = np.arange(12)
    data = keras.utils.timeseries_dataset_from_array(
        series, series + 100, sequence_length=2, sequence_stride=4, sampling_rate=2
    )
    show("windows and targets", next(iter(data)))


def scenario_padded_batches_by_length():
    """Sequences that are grouped by length and padded.

    Uses: tf.data.Dataset.bucket_by_sequence_length
    """
    data = tf.data.Dataset.from_tensor_slices([1, 4, 2, 3, 1]).map(lambda n: tf.fill([n], n))
    data = data.bucket_by_sequence_length(lambda row: tf.shape(row)[0], [3], [2, 2])
    show("batches", list(data))


def scenario_csv_with_missing_values():
    """The columns of a CSV file that has missing values.

    Uses: tf.data.experimental.make_csv_dataset
    """
    folder = folder_of({"rows.csv": b'size,name,age\n1.5,"a,b",\n,,7\n'})
    data = tf.data.experimental.make_csv_dataset(
        folder + "/rows.csv", batch_size=2, num_epochs=1, shuffle=False
    )
    show("columns", dict(next(iter(data))))
