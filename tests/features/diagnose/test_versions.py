"""The versions that a log reveals, beside those that were measured."""

import io

import pytest

from tests.features.diagnose.cases import read
from tfrepro.console import Terminal
from tfrepro.features.diagnose import text
from tfrepro.features.diagnose.diagnosis import diagnose_log
from tfrepro.features.diagnose.result import Caveat, DiagnoseResult, LoggedVersions

KERAS_TENSOR = "ValueError: A KerasTensor cannot be used as input to a TensorFlow function."
NO_LOG = "AttributeError: module 'tensorflow' has no attribute 'log'"
SATISFIED = "Requirement already satisfied:"


def installed(tensorflow=None, keras=None, python=None):
    return LoggedVersions(tensorflow=tensorflow, keras=keras, python=python)


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ('File "/v/lib/python3.10/site-packages/a.py"', installed(python="3.10")),
        (r'File "C:\Python312\Lib\site-packages\a.py"', installed(python="3.12")),
        ("Python 3.11.5 (main, Sep 11 2023) [GCC 11.2.0] on linux", installed(python="3.11")),
        ("platform linux -- Python 3.9.18, pytest-8.1.1", installed(python="3.9")),
        (
            "/v/python3.9/site-packages/keras/a.py\n/usr/lib/python3.12/runpy.py",
            installed(python="3.9"),
        ),
        ("/v/Keras-2.1.3-py3.5.egg/keras/a.py", installed(keras="2.1.3")),
        (
            "Successfully installed keras-3.0.5 tensorflow-hub-0.16.1 tensorflow_cpu-2.16.1",
            installed("2.16.1", "3.0.5"),
        ),
        (
            f"{SATISFIED} keras<2.16 in /v (from tensorflow==2.9) (2.15.0)",
            installed(keras="2.15.0"),
        ),
        ("keras==3.4.1\r\ntensorflow==2.17.0\r\ntf_keras==2.16.0", installed("2.17.0", "3.4.1")),
        ("tensorflow       2.12.0   mkl_py311\ntf-keras     2.15.0", installed("2.12.0")),
        ("Name: tensorflow\nVersion: 2.16.0rc0", installed("2.16.0")),
        ("10:11:12 TensorFlow version: 2.17.0", installed("2.17.0")),
        (
            "tensorflow 2.15.0.post1 requires keras<2.16,>=2.15.0, but you have keras 3.0.3 which"
            " is incompatible.",
            installed("2.15.0", "3.0.3"),
        ),
        (
            "TensorFlow version: 2.17.0\nSuccessfully installed tensorflow-2.15.1",
            installed("2.15.1"),
        ),
        # What was wanted, tried, removed or only spoken of.
        ("Collecting tensorflow==2.4.0\n  Downloading tensorflow-2.4.0-cp38.whl", installed()),
        ("Successfully uninstalled keras-2.15.0\nRequires-Python >=3.9", installed()),
        (f"{SATISFIED} tensorflow-estimator in /v (2.15.0)", installed()),
        ("This requires TensorFlow version >= 2.16. Keras 3.0 dropped Python 3.8.", installed()),
        ("WARNING:tensorflow: 1.5 seconds per step", installed()),
    ],
)
@pytest.mark.parametrize("size", [7, 1000])
def test_versions_are_read_from_paths_and_from_pip(table, log, expected, size):
    pieces = [log[at : at + size] for at in range(0, len(log), size)]
    assert diagnose_log(pieces, table).versions == expected


def test_the_versions_that_were_measured_need_no_caveat(diagnose):
    log = f"tensorflow==2.16.2\nkeras==3.4.1\n/v/lib/python3.11/a.py\n{KERAS_TENSOR}"
    assert diagnose(log).caveats == ()


def test_a_release_is_compared_with_those_that_its_answer_was_measured_on(diagnose):
    [caveat] = diagnose(f"tensorflow==2.3.0\n{KERAS_TENSOR}").caveats
    assert (caveat.part, caveat.version, caveat.measured[0]) == ("TensorFlow", "2.3.0", "2.6")
    # The API survey goes further back.
    assert diagnose(f"tensorflow==2.3.0\n{NO_LOG}").caveats == ()


def test_keras_and_python_are_compared_with_those_beside_that_release(diagnose):
    log = f"tensorflow==2.16.1\nkeras==3.0.5\n/v/lib/python3.9/a.py\n{KERAS_TENSOR}"
    assert diagnose(log).caveats == (
        Caveat(code="not-measured", part="Keras", version="3.0.5", measured=["3.4"], beside="2.16"),
        Caveat(code="not-measured", part="Python", version="3.9", measured=["3.11"], beside="2.16"),
    )


@pytest.mark.parametrize(
    ("tf", "error", "subject"),
    [("2.12", KERAS_TENSOR, "tf-op-on-keras-tensor"), ("1.15", NO_LOG, "tensorflow.log")],
)
def test_an_answer_that_does_not_hold_on_the_log_s_release_is_doubted(diagnose, tf, error, subject):
    found = diagnose(f"tensorflow=={tf}.0\n{error}")
    assert found.caveats == (
        Caveat(code="not-seen", part="TensorFlow", version=tf, subjects=[subject]),
    )


def test_the_command_says_what_lies_outside(cold):
    shown = cold("diagnose", stdin=f"tensorflow==2.3.0\n{read('keras-tensor-2.22')}").stdout
    shown = " ".join(shown.split())
    assert "The log shows TensorFlow 2.3.0" in shown
    assert "TensorFlow 2.3.0 lies outside what was measured: TensorFlow 2.6 to 2." in shown


def test_the_json_holds_all_that_the_text_says(cold):
    log = f"tensorflow==2.12.0\n{KERAS_TENSOR}\n\n{NO_LOG}\n\n{NO_LOG[:-1]}gg'\n\nKeyError: 'a'\n"
    printed = cold("diagnose", "--json", stdin=log).json
    assert [caveat["code"] for caveat in printed["caveats"]] == ["not-seen"]

    from_json = io.StringIO()
    text.show(Terminal(from_json), DiagnoseResult.model_validate(printed))
    shown = " ".join(cold("diagnose", stdin=log).stdout.split())
    assert " ".join(from_json.getvalue().split()) == shown
    assert "On TensorFlow 2.12 this error was not seen for tf-op-on-keras-tensor" in shown
    assert printed["facts"] and printed["hints"] and printed["unmatched"]
