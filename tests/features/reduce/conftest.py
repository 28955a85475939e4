from pathlib import Path

import pytest

from tfrepro.features.reduce import function

# The stand-in TensorFlow has no bug of its own. This is one, in a library, from 2.9 on.
PRELUDE = """\
import json
import tensorflow as tf
text = "{}" if tf.__version__.startswith("2.8") else "{"
"""
BOTH = ("--bad", "2.9", "--good", "2.8")
ALONE = ("--bad", "2.9", "--good", "none")


@pytest.fixture
def reduce(tfrepro):
    """Reduce a script, and give the command's result with the reduced code as `code`."""

    def run(source, *flags, name="train.py"):
        script = tfrepro.write(name, source)
        before = script.read_bytes()
        result = tfrepro("reduce", name, "--json", *(flags or BOTH))
        assert script.read_bytes() == before
        result.code = Path(result.json["out"]).read_text() if result.stdout else None
        return result

    return run


@pytest.fixture
def reduce_here(tfrepro, suite):
    """Reduce a script in the test's own process, so that the test can stand in for a part."""

    def run(source, **options):
        tfrepro.write("train.py", source)
        return function.reduce("train.py", bad="2.9", good="2.8", **options)

    return run
