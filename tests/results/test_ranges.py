import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrepro.results import ranges
from tfrepro.verdicts.judge import Verdict

COLUMNS = ["2.8.4", "2.9.3", "2.10.1", "2.11.1", "2.12.1"]
LETTERS = {"p": "pass", "F": "fail", "k": "flaky", "o": "other", "s": "skip", "e": "error"}
ROWS = st.text("pFkose.", min_size=5, max_size=5)


def row(letters):
    """A dot is a release that has not been run."""
    return {tf: Verdict(LETTERS[x]) for tf, x in zip(COLUMNS, letters, strict=True) if x != "."}


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        ("ppppp", []),
        ("pFFpp", [("2.9", "2.11")]),
        ("FFppp", [("≤ 2.8", "2.10")]),
        ("ssFpp", [("≤ 2.10", "2.11")]),
        ("pkFFF", [("2.9", "not fixed as of 2.12")]),
        ("pFFoo", [("2.9", "not fixed: another error after 2.10")]),
        ("pFFss", [("2.9", "not fixed as of 2.10")]),
        ("pFosp", [("2.9", "after 2.9, by 2.12")]),
        ("p.F.p", [("after 2.8, by 2.10", "after 2.10, by 2.12")]),
        ("FoFpp", [("≤ 2.8", "2.11")]),
        ("FpFpF", [("≤ 2.8", "2.9"), ("2.10", "2.11"), ("2.12", "not fixed as of 2.12")]),
    ],
)
def test_appeared_and_fixed(letters, expected):
    verdicts = row(letters)
    found = [
        (ranges.appeared(found, COLUMNS), ranges.fixed(found, verdicts, COLUMNS))
        for found in ranges.failure_ranges(verdicts)
    ]
    assert found == expected


@given(ROWS)
def test_spells_hold_every_failure_and_no_pass(letters):
    verdicts = row(letters)
    inside = {
        tf
        for found in ranges.failure_ranges(verdicts)
        for tf in COLUMNS[COLUMNS.index(found.first_bad) : COLUMNS.index(found.last_bad) + 1]
    }
    for tf, verdict in verdicts.items():
        if verdict.is_conclusive:
            assert (tf in inside) == verdict.shows_bug


@given(ROWS)
def test_only_a_pass_bounds_a_spell(letters):
    verdicts = row(letters)
    for found in ranges.failure_ranges(verdicts):
        bounds = filter(None, (found.last_good, found.first_good))
        assert all(verdicts[tf] is Verdict.PASS for tf in bounds)


@given(ROWS)
def test_inconclusive_cells_and_the_order_of_cells_change_nothing(letters):
    conclusive = {tf: v for tf, v in reversed(row(letters).items()) if v.is_conclusive}
    assert ranges.failure_ranges(conclusive) == ranges.failure_ranges(row(letters))
