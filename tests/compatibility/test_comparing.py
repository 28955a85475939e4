import pytest

from tests.compatibility.comparing import losses

OLD = {"cells": [{"tf": "2.8.1", "note": "Words.", "stale": []}], "found": [1]}


def after(found=(1,), without=None, **changed):
    cell = {key: value for key, value in (OLD["cells"][0] | changed).items() if key != without}
    new = {"cells": [cell], "found": list(found)}
    return losses(OLD, new, free={"note"}, growing={"found"})


@pytest.mark.parametrize("change", [{}, {"more": 1}, {"note": "Other words."}, {"found": (0, 1)}])
def test_additions_and_new_wording_pass(change):
    assert after(**change) == []


@pytest.mark.parametrize(
    ("change", "loss"),
    [
        ({"without": "note"}, ".cells[0].note: is gone"),
        ({"note": None}, ".cells[0].note: was 'Words.', is None"),
        ({"tf": "2.8"}, ".cells[0].tf: was '2.8.1', is '2.8'"),
        ({"stale": ["2.8.1"]}, ".cells[0].stale: had 0 items, has 1"),
        ({"found": ()}, ".found: had 1 items, has 0"),
    ],
)
def test_any_other_difference_is_named(change, loss):
    assert after(**change) == [loss]
