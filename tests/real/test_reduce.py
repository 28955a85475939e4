"""`tfrepro reduce` with real releases."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.tensorflow

TWO_NETWORKS = """\
import tensorflow as tf

def step(optimizer, weight):
    optimizer.apply_gradients([(tf.ones_like(weight), weight)])

tf.random.set_seed(1)
optimizer = tf.keras.optimizers.SGD(0.5, momentum=0.9)
history = []
step(optimizer, tf.Variable(1.0))
print("halfway", history)
step(optimizer, tf.Variable(2.0))
"""


def test_an_error_from_inside_keras_is_kept_and_the_rest_goes(real):
    real.write("train.py", TWO_NETWORKS)
    result = real("reduce", "train.py", "--bad", "2.15", "--good", "2.7", "--json")
    assert (result.status, result.json["confirmed"]) == (0, True)
    assert "cannot recognize variable" in result.json["detail"]
    code = Path(result.json["out"]).read_text()
    assert code.count("step(optimizer") == 3
    assert not [word for word in ("seed", "history", "print", "momentum") if word in code]
