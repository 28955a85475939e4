"""Comparing what a script prints."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrepro.verdicts.printed import Printed

KERAS_2 = "\r1/2 [=>..] - ETA: 0s\b\b\r2/2 [======] - 0s 5ms/step - loss: 0.25\n"
KERAS_3 = "\x1b[1m2/2\x1b[0m \x1b[32m━━━━\x1b[0m \x1b[1m1s\x1b[0m 31ms/step - loss: 0.25\n"


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        (["0.5"] * 3, ["0.5"] * 3, True),
        (["0.5"] * 3, ["0.5001"] * 3, False),
        (["2 failed"] * 3, ["11 failed"] * 3, False),
        (["float32"] * 3, ["float64"] * 3, False),
        (["TF 2.15.1 <Net at 0x7f00aa11>"], ["TF 2.16.0rc0 <Net at 0x7f00bb22>"], True),
        ([KERAS_2], [KERAS_3], True),
        (["took 35", "took 40", "took 37"], ["took 42", "took 44", "took 41"], True),
        (["grew 28", "grew 29", "grew 28"], ["grew 53", "grew 52", "grew 54"], False),
        (["[ 0.1 -0.2]", "[-0.3  0.4]"], ["[0.2 0.1]", "[-0.5 -0.1]"], True),
        (["cat\nend", "dog\nend"], ["ant\nend", "bee\nend"], True),
        (["a\nx\nend 1", "a\nend 1"], ["a\ny\nend 2", "a\nend 2"], False),
        (["a"], ["a\nb"], False),
    ],
)
def test_only_what_exceeds_a_release_s_own_variation_is_a_difference(old, new, same):
    assert Printed.of(old).agrees_with(Printed.of(new)) == same
    assert bool(Printed.of(old).diff(Printed.of(new))) != same


def test_a_diff_shows_the_range_of_a_number_and_hides_mere_noise():
    old = Printed.of(["took 1\ngrew 28", "took 3\ngrew 29"])
    new = Printed.of(["took 2\ngrew 53", "took 4\ngrew 53"])
    assert old.diff(new).split("\n")[1:] == [" took 1..3", "-grew 28..29", "+grew 53"]


@given(st.lists(st.text("0123456789.e-# \nab²٣"), min_size=1, max_size=3))
def test_any_output_agrees_with_itself(outputs):
    assert Printed.of(outputs).agrees_with(Printed.of(outputs))
