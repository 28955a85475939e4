"""Comparing what a script prints."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrepro.verdicts.incidental import without_the_clock, without_the_set_up
from tfrepro.verdicts.printed import Printed

KERAS_2 = "\r1/2 [=>..] - ETA: 0s\b\b\r2/2 [======] - 0s 5ms/step - loss: 0.25\n"
KERAS_3 = "\x1b[1m2/2\x1b[0m \x1b[32m━━━━\x1b[0m \x1b[1m1s\x1b[0m 31ms/step - loss: 0.25\n"
OUTPUTS = st.lists(st.text("0123456789.e-# \nab²٣"), min_size=1, max_size=3)


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("TF 2.15.1 <Net at 0x7f00aa11>", "TF 2.16.0-rc0 <Net at 0x7f00bb22>", True),
        (KERAS_2, KERAS_3, True),
        ("2/2 - 0s - loss: 0.25 - 5ms/epoch - 2ms/step", "2/2 - 1s - 9ms/step - loss: 0.25", True),
        ("/a/trial/tmp/tmpabcdefgh/x", "/b c/trial/tmp/tmp12345678/x", True),
        ("2 passed in 0.12s", "2 passed in 0.31s", True),
        (KERAS_2, KERAS_3.replace("0.25", "0.26"), False),
        ("schema 1.2.3", "schema 1.2.4", False),
        ("checksum at 0x7f3a12bc45d0", "checksum at 0x7f3a12bc45d1", False),
        ("<weakref at 0x7f00aa11; dead>", "<weakref at 0x7f00bb22; dead>", True),
        ("hash 0xdeadbeef", "hash 0xfeedface", False),
        ("window 5s wide", "window 9s wide", False),
        ("saved /tmp/a/model", "saved /tmp/b/model", False),
        ("/out 0.1 /a/trial/work/x", "/out 0.2 /a/trial/work/x", False),
        ("loss 1\rdone", "loss 2\rdone", False),
        ("a\n\nb", "a\nb", False),
        ("[1 2]", "[1  2]", False),
    ],
)
def test_only_what_says_where_it_ran_is_set_aside(old, new, same):
    old, new = without_the_set_up(old, ["2.15.1"]), without_the_set_up(new, ["2.16.0rc0"])
    assert (old == new) == same


def test_only_the_time_of_the_trial_is_set_aside():
    started = datetime.fromisoformat("2024-05-06 07:08:00").timestamp()
    output = "2024-05-06 07:08:09,123 row 2024-05-01 07:08:09 and 2024-19-39 00:00:00"
    expected = "<now> row 2024-05-01 07:08:09 and 2024-19-39 00:00:00"
    assert without_the_clock(output, started, started + 10) == expected


@pytest.mark.parametrize(
    ("old", "new", "by_chance"),
    [
        (["0.5"] * 3, ["0.5"] * 3, True),
        (["0.5"] * 3, ["0.5001"] * 3, False),
        (["float32"] * 3, ["float64"] * 3, False),
        (["0.0"] * 3, ["0.37", "0.58", "0.4"], False),
        (["0.0"] * 3, ["0.0", "0.58", "0.4"], False),
        (["0.001", "0.002"], ["0.37", "0.58"], False),
        (["0.1", "0.2"], ["nan", "0.15"], False),
        (["took 35", "took 42", "took 37"], ["took 40", "took 44", "took 41"], True),
        (["[ 0.1 -0.2]", "[-0.3  0.4]"], ["[0.2 0.1]", "[-0.5 -0.1]"], True),
        (["cat\nend", "dog\nend"], ["ant\nend", "bee\nend"], True),
        (["cat 1", "dog 1"], ["cat 2", "dog 2"], False),
        (["n 1\nx\nn 1", "n 1\nn 1"], ["n 1\ny\nn 2", "n 1\nn 2"], False),
        (["a"], ["a\nb"], False),
    ],
)
def test_chance_explains_only_values_that_vary_on_both_sides_and_overlap(old, new, by_chance):
    assert Printed.of(old).overlaps(Printed.of(new)) == by_chance


def test_a_diff_shows_each_side_s_own_values():
    old = Printed.of(["start\ntook 1 on cat\n0.0", "start\ntook 3 on dog\n0.0"])
    new = Printed.of(["start\ntook 2 on cat\n0.6", "start\ntook 4 on cat\n0.4\nretry"])
    assert old.diff(new).split("\n")[1:] == [
        " start",
        "-took 1..3 on {cat|dog}",
        "-0.0",
        "+took 2..4 on cat",
        "+0.4..0.6",
        "+(in some runs) retry",
    ]


@given(OUTPUTS)
def test_any_output_overlaps_itself_and_varies_if_its_trials_differ(outputs):
    printed = Printed.of(outputs)
    assert printed.overlaps(Printed.of(outputs))
    assert printed.varies == (len({output.removesuffix("\n") for output in outputs}) > 1)
