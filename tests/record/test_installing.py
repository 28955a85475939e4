import re

import pytest

from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.advice import advice_for
from tfrepro.record.tables import recorded_table


def commands_in(text):
    return re.findall(r"pip install [^`]*", " ".join(text.split()))


@pytest.mark.parametrize(
    ("before", "module", "commands"),
    [
        ("TensorFlow version: 2.19.1\n", "tf_keras", ['pip install --no-deps "tf-keras==2.19.*"']),
        ("", "tf_keras", ['pip install --no-deps "tf-keras==X.Y.*"']),
        ("TensorFlow version: 2.10.1\n", "tf_keras", []),
        ("TensorFlow version: 2.15.1\n", "keras", []),
        ("", "tensorflow", []),
    ],
)
def test_a_missing_package_gets_no_line_that_could_replace_tensorflow(
    diagnose, before, module, commands
):
    (hint,) = diagnose(f"{before}ModuleNotFoundError: No module named '{module}'").hints
    assert commands_in(hint) == commands


def test_a_workaround_that_needs_tf_keras_says_how_to_install_it():
    suite = Suite(bundled_root())
    repros = suite.catalogue.select(["transformers-refuses-keras3-input"])
    (advice,) = advice_for(*recorded_table(suite, repros).entries)
    assert commands_in(advice.text) == ['pip install --no-deps "tf-keras==X.Y.*"']
