"""A search that ends at a known failure says so, and does not ask for another bug report."""

SLASH = "Argument `name` must be a string and cannot contain character `/`. Received: name=a/b"


def test_a_known_error_is_named_in_the_report_and_in_the_next_step(tfrepro):
    fails_from_2_9 = "if int(tf.__version__.split('.')[1]) >= 9:"
    tfrepro.write(
        "mine.py", f"import tensorflow as tf\n{fails_from_2_9} raise ValueError({SLASH!r})\n"
    )
    result = tfrepro("bisect", "mine.py", "--tf", "2.8,2.9")
    assert "This error is that of a known failure" in result.stdout
    assert "Next: read `tfrepro show slash-in-layer-name`" in result.stderr
