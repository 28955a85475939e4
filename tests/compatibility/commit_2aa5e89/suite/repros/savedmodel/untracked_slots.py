# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Saving fails when a layer is kept in an attribute named in __slots__"
# source = "https://stackoverflow.com/questions/69040420/assertionerror-tried-to-export-a-function-which-references-untracked-resource"
# upstream = "usage"
# raises = "AssertionError"
# match = 'Tried to export a function which references (an )?.?untracked.? resource'
#
# [tool.tfrepro.diagnose]
# tell = "A model or layer class has __slots__, and one of the slots holds a layer with weights."
#
# [[tool.tfrepro.variants]]
# name = "tf-keras"
# env = { TF_USE_LEGACY_KERAS = "1" }
# tf = ">=2.16"
# reason = "Before 2.16, tf.keras is Keras 2 already"
# ///
"""Keras 2 does not track an attribute that is named in __slots__.

A slot is a descriptor on the class, and Keras leaves any name found on the class untracked. The
layer runs, but the exporter cannot reach its weights.
"""

import tempfile

import tensorflow as tf


class Plain(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.dense = tf.keras.layers.Dense(1)

    def call(self, x):
        return self.dense(x)


class Slotted(Plain):
    __slots__ = ("dense",)


def export(model):
    x = tf.ones((1, 2))
    expected = model(x)
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(model, folder)
        loaded = tf.saved_model.load(folder)
        (served,) = loaded.signatures["serving_default"](x).values()
    tf.debugging.assert_near(served, expected)


def reproduce():
    export(Slotted())


def workaround():
    """Drop __slots__ from the class."""
    export(Plain())


if __name__ == "__main__":
    reproduce()
