from hypothesis import given
from hypothesis import strategies as st

from tfrepro.running.projects.pins import hold

NAMES = list("abcdefghij")


@given(st.lists(st.sets(st.sampled_from(NAMES), min_size=1, max_size=3), max_size=4))
def test_what_is_held_agrees_and_nothing_is_given_up_needlessly(clashes):
    def conflict(held):
        return "a clash" if any(clash <= set(held) for clash in clashes) else None

    given_up = hold(NAMES, conflict)
    held = [name for name in NAMES if name not in given_up]
    assert conflict(held) is None
    assert all(conflict([*held, name]) for name in given_up)
