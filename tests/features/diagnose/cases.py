"""Real logs, what each should match, and the ways in which people mangle them.

The terminal and the site's box are both tested on these. Each file under logs/ is the output of
the release in its name, with its paths changed and the harness's frames removed.
"""

import re
import textwrap
from pathlib import Path

LOGS = Path(__file__).with_name("logs")
UNTRACKED = dict.fromkeys(
    [
        "untracked-class-attribute",
        "untracked-lambda-vectorizer",
        "untracked-private-keras-import",
        "untracked-slots",
    ],
    "likely",
)
EXPECTED = {
    "abort-2.16": {"keras3-conversion-abort": "likely"},
    "autograph-2.6": {"variable-passed-twice": "likely"},
    "autograph-2.8": {"variable-passed-twice": "likely"},
    "federated-2.14": {"federated-captured-hub-layer": "likely"},
    "keras-tensor-2.22": {"tf-op-on-keras-tensor": "likely"},
    "placeholder-2.12": {"iterator-placeholder-log": "likely"},
    "signature-2.6": {"signature-outlives-model": "likely"},
    "tuner-fit-2.8": {"tuner-hypermodel-fit-ignored": "likely"},
    "tuner-generator-2.6": dict.fromkeys(
        ["generator-finalizer-lost", "tuner-generator-early-stopping"], "likely"
    ),
    "untracked-2.6": UNTRACKED,
    "untracked-2.8": UNTRACKED,
    # As IPython, pytest and Rich print them.
    "notebook-2.13": {"optimizer-partial-shape": "likely"},
    "pytest-colour-2.13": UNTRACKED,
    "rich-2.13": UNTRACKED,
    # A known message, from another cause.
    "common-partial-shape-2.13": {"optimizer-partial-shape": "possible"},
    # Only a wider wording of one, with no clue.
    "common-wrong-input-2.13": {},
    # A known message, but only in the source that is listed.
    "echo-notebook-2.13": {},
    "echo-pytest-2.13": {},
    "chatter-2.8": {},
    "unrelated-index-error-2.13": {},
    "unrelated-matmul-2.13": {},
    "unrelated-missing-model-2.13": {},
}


def read(name):
    return (LOGS / f"{name}.txt").read_text(encoding="utf-8")


def each_line(change):
    return lambda log: "\n".join(map(change, log.split("\n")))


def without_colour(log):
    return re.sub(r"\x1b\[[0-9;]*m", "", log)


def cut_at(width):
    cut = each_line(lambda line: "\n".join(re.findall(f".{{1,{width}}}", line)))
    return lambda log: cut(without_colour(log))


MANGLINGS = {
    "as it is": lambda log: log,
    "CRLF": lambda log: log.replace("\n", "\r\n"),
    "red": each_line("\x1b[31m{}\x1b[0m".format),
    "escape lost": lambda log: log.replace("\x1b", ""),
    "escape spelt out": lambda log: log.replace("\x1b", "\\u001b"),
    "Actions": each_line("2026-03-01T10:11:12.1234567Z {}".format),
    "Compose": each_line("trainer-1  | [10:11:12] {}".format),
    "ranks": each_line("[rank3]: {}".format),
    "Ray on Slurm": each_line(" 3: (Trainer pid=812, ip=10.0.0.2) {}".format),
    "Kubernetes": each_line("2026-03-01T10:11:12.123456789+01:00 stderr F {}".format),
    "Kaggle": each_line("41.7s 12 {}".format),
    "quoted": each_line("> {}".format),
    "word processor": lambda log: log.replace(" ", "\xa0").replace("'", "\u2019"),
    "cut at 80": cut_at(80),
    "filled to 72": lambda log: each_line(lambda x: textwrap.fill(x, 72))(without_colour(log)),
    "cut and stamped": lambda log: each_line("10:11:12 {}".format)(cut_at(90)(log)),
}

_OPTIONS = "ValueError: The following argument(s) are not supported with the native Keras for"
# Messages that lack their end or their backticks.
PARTS = {
    _OPTIONS: {"checkpoint-best-only-options": "possible"},
    f"FAILED a.py::test - {_OPTIONS}...\n1 failed": {"checkpoint-best-only-options": "possible"},
    f"{_OPTIONS}\nINFO done": {"checkpoint-best-only-options": "possible"},
    # This one still holds its repro's clue.
    "ValueError: class_weight not supported for 3+ dimensional targets. Received: 3": {
        "class-weight-3d-targets": "likely"
    },
    # Too little is left, or it goes on in another way.
    _OPTIONS[:-24]: {},
    f"{_OPTIONS}mat: ['signatures']": {},
    f"{_OPTIONS}\nmat: ['signatures']": {},
    "Error occurred when finalizing GeneratorDataset iterator: Python interpreter state": {},
}

_ALIAS = "AttributeError: module 'numpy' has no attribute 'object'."
_TRACED = 'Traceback (most recent call last):\n  File "{}", line 3, in <module>\n    x = 1\n{}'
_NOT_ALLOCATED = "ValueError: Tensor data is null. Run allocate_tensors() first"
# Known messages that other libraries, and people's own mistakes, give too.
SHARED = {
    "IndexError: list index out of range": {},
    _TRACED.format("train.py", _ALIAS): {},
    _TRACED.format("site-packages/tensorflow/python/framework/dtypes.py", _ALIAS): {
        "import-beside-numpy-1-24": "likely"
    },
    _NOT_ALLOCATED: {"lite-tensor-data-null": "possible"},
    f"INFO: Created TensorFlow Lite XNNPACK delegate for CPU.\n{_NOT_ALLOCATED}": {
        "lite-tensor-data-null": "likely"
    },
    "model.train_on_batch(x, y)\nUserWarning: The model does not have any trainable weights.": {},
    "accuracy: 1.0000 - loss: 0.0000e+00\nUserWarning: Your input ran out of data": {},
}
