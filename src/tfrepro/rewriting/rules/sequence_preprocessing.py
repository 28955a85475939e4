"""`keras.preprocessing.sequence` lacks `TimeseriesGenerator` or `pad_sequences`.

Keras 3 lacks the first, and Keras 2.9 to 2.12 the second. Both are still under `tensorflow.keras`.
"""

from tfrepro.rewriting.moving import only_in_tf_keras
from tfrepro.rewriting.rule import Rule

RULE = Rule(
    only_in_tf_keras("preprocessing.sequence"),
    advice="Import it from `tensorflow.keras.preprocessing.sequence`.",
    names=["keras.preprocessing.sequence.*"],
    examples={
        "generator": """
            from keras.preprocessing.sequence import TimeseriesGenerator, pad_sequences

            series = pad_sequences([[1, 2, 3]], 4)[0]
            result = TimeseriesGenerator(series, series, length=2)[0]
        """,
    },
)
