"""Other spellings of a name: the short ones of tutorials, and the internal ones in errors."""

import re

# The short names that tutorials use.
SHORT = {
    "tf": "tensorflow",
    "tf1": "tensorflow.compat.v1",
    "K": "tensorflow.keras.backend",
    "model": "tensorflow.keras.Model",
}
# Each internal path, with the one that people write. The site applies these patterns too, so they
# must mean the same in JavaScript.
ALIASES = (
    (r"tensorflow_core\b", "tensorflow"),
    (r"tensorflow_estimator\.python\.estimator\.api\._v\d", "tensorflow"),
    (r"(tensorflow\.python\.)?keras\.api\._v\d\.keras", "tensorflow.keras"),
    (r"keras(\.api)?\._tf_keras\.keras", "tensorflow.keras"),
    (r"tf_keras\.api\._v\d\.keras", "tf_keras"),
    (r"keras\.api(?=\.[a-z])(?!\.keras\b)", "keras"),
    (r"tensorflow\._api\.v\d", "tensorflow"),
    (r"tensorboard\.summary\._tf\.summary", "tensorflow.summary"),
)


def as_written(dotted: str) -> str:
    """Turn an internal path into the one that people write."""
    for pattern, replacement in ALIASES:
        dotted = re.sub(f"^{pattern}", replacement, dotted)
    return dotted
