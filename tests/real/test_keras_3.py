"""The step from Keras 2 in TensorFlow 2.15 to Keras 3 in TensorFlow 2.19."""

import pytest

pytestmark = pytest.mark.tensorflow

MODEL = """\
import tensorflow as tf

def small_model():
    return tf.keras.Sequential([tf.keras.Input((4, 4, 1)), tf.keras.layers.DepthwiseConv2D(2)])
"""
TESTS = """
def test_calls():
    assert small_model()(tf.ones((1, 4, 4, 1))).shape == (1, 3, 3, 1)

def test_uses_a_legacy_optimizer():
    tf.keras.optimizers.legacy.Adam()

def test_uses_an_estimator():
    tf.estimator.Estimator
"""


def test_a_script_that_keras_3_refuses_runs_again_on_tf_keras(real):
    script = real.write("train.py", f"{MODEL}\ntf.keras.optimizers.Adam(lr=0.1)")

    old, new = real.run(script, "--tf", "2.15,2.19").cells
    on_tf_keras = real.run(script, "--tf", "2.19", "--env", "TF_USE_LEGACY_KERAS=1")

    assert (old["verdict"], new["verdict"]) == ("pass", "fail")
    assert "Argument(s) not recognized: {'lr': 0.1}" in new["detail"]
    assert on_tf_keras.verdicts == ["pass"]


def test_the_tests_that_fail_on_keras_3_are_tried_again_on_keras_2(real):
    real.write("test_model.py", MODEL + TESTS)

    result = real("test", "--tf", "2.19", "--baseline", "2.15", "--json")

    optimizer = "test_model.py::test_uses_a_legacy_optimizer"
    estimator = "test_model.py::test_uses_an_estimator"
    baseline, upgrade = result.json["releases"]
    assert result.status == 1
    assert [each["test"] for each in result.json["regressions"]] == [optimizer, estimator]
    assert upgrade["packages"]["keras"].startswith("3.")
    assert (baseline["rescued"], upgrade["rescued"]) == (None, [optimizer])


def test_a_model_that_keras_3_refuses_is_loaded_with_tf_keras(real):
    real.write("save.py", f"{MODEL}\nsmall_model().save('model.h5')")
    assert real.run("save.py", "--tf", "2.15", "--in-place").verdicts == ["pass"]

    result = real("models", "model.h5", "--tf", "2.19", "--json")

    loads = {load["loader"]: load for load in result.cells if load["tf"] == "2.19.1"}
    assert result.status == 1
    assert (loads["default"]["verdict"], loads["tf-keras"]["verdict"]) == ("refused", "same")
    assert "{'groups': 1}" in loads["default"]["detail"]


@pytest.mark.slow
def test_an_exported_model_is_not_passed_off_as_one_that_load_model_reads(real):
    real.write("save.py", f"{MODEL}\nsmall_model().export('out')")
    assert real.run("save.py", "--tf", "2.19", "--in-place").verdicts == ["pass"]

    shown = " ".join(real("models", "out", "--tf", "2.19").stdout.split())

    assert "identical outputs with tf.saved_model.load" in shown
    assert "Keras 3's `load_model` refuses it" in shown
