from hypothesis import given
from hypothesis import strategies as st

from tfrepro.record import ranges
from tfrepro.verdicts.judge import Verdict

COLUMNS = ["2.8.4", "2.9.3", "2.10.1", "2.11.1", "2.12.1"]
LETTERS = {"p": "pass", "F": "fail", "k": "flaky", "o": "other", "s": "skip", "e": "error"}
ROWS = st.text("pFkose.", min_size=5, max_size=5)


def row(letters):
    """A dot is a release that has not been run."""
    return {tf: Verdict(LETTERS[x]) for tf, x in zip(COLUMNS, letters, strict=True) if x != "."}


@given(ROWS)
def test_ranges_hold_every_failure_and_no_pass(letters):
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
def test_only_a_pass_bounds_a_range(letters):
    verdicts = row(letters)
    for found in ranges.failure_ranges(verdicts):
        bounds = filter(None, (found.last_good, found.first_good))
        assert all(verdicts[tf] is Verdict.PASS for tf in bounds)


@given(ROWS)
def test_inconclusive_cells_and_the_order_of_cells_change_nothing(letters):
    conclusive = {tf: v for tf, v in reversed(row(letters).items()) if v.is_conclusive}
    assert ranges.failure_ranges(conclusive) == ranges.failure_ranges(row(letters))
