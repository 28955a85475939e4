# /// script
# [tool.tfrepro]
# package = "scikeras"
# title = "SciKeras"
# add-on = true
# keras-2 = true
# oldest = "0.6"
# # scikit-learn wraps `transform` from 1.2, and asks for tags from 1.6.
# needs = { "<0.11" = ["scikit-learn<1.2"], ">=0.11,<0.14" = ["scikit-learn<1.6"] }
# ///
"""Clone, fit and pickle a Keras model as a scikit-learn classifier."""

import pickle

import numpy as np
import tensorflow as tf

# isort: split
from scikeras.wrappers import KerasClassifier
from sklearn.base import clone


def build():
    return tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(1, "sigmoid")])


x, y = np.eye(4, dtype="float32"), np.array([0, 1, 0, 1])
classifier = clone(KerasClassifier(build, loss="binary_crossentropy", verbose=0)).fit(x, y)
restored = pickle.loads(pickle.dumps(classifier))
np.testing.assert_allclose(restored.model_(x), classifier.model_(x))
assert set(classifier.predict(x)) <= {0, 1}
