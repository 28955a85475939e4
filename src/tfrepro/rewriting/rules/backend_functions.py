"""`keras.backend` has lost the mathematical functions that `tf.keras.backend` keeps.

Keras 3 keeps `sum`, `dot` and about 150 more under `tensorflow.keras.backend`. Those of `keras.ops`
are not all the same: its `sqrt` does not clip, and its `dot` takes other axes.
"""

from tfrepro.rewriting.moving import only_in_tf_keras
from tfrepro.rewriting.rule import Rule

RULE = Rule(
    only_in_tf_keras("backend"),
    advice="Import the backend from `tensorflow.keras`.",
    names=["keras.backend.*"],
    examples={
        "module": """
            from keras import backend as K

            x = K.constant([[1.0, -4.0], [2.0, 3.0]])
            result = K.sum(K.dot(x, x), axis=1), K.sqrt(x), K.mean(K.clip(K.round(x), 0, 1))
        """,
        "in full": """
            import keras

            result = keras.backend.batch_dot(tf.ones((2, 3)), tf.ones((2, 3)))
        """,
    },
)
