"""A search that ends at a known failure says so, and does not ask for another bug report."""

import pytest

SLASH = "Argument `name` must be a string and cannot contain character `/`. Received: name=a/b"
LOST = "module 'tensorflow' has no attribute 'estimator'"


@pytest.mark.parametrize(
    ("error", "command"),
    [
        (f"ValueError({SLASH!r})", "tfrepro show slash-in-layer-name"),
        (f"AttributeError({LOST!r})", "tfrepro api tensorflow.estimator"),
    ],
    ids=["repro", "lost name"],
)
def test_a_known_error_is_named_in_the_report_and_in_the_next_step(tfrepro, error, command):
    fails_from_2_9 = "if int(tf.__version__.split('.')[1]) >= 9:"
    tfrepro.write("mine.py", f"import tensorflow as tf\n{fails_from_2_9} raise {error}\n")
    result = tfrepro("bisect", "mine.py", "--tf", "2.8,2.9")
    assert "This error is that of a known failure" in result.stdout
    assert f"Next: read `{command}`" in result.stderr
