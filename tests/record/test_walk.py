from hypothesis import given
from hypothesis import strategies as st

from tfrepro.record.surveys.packages.walk import walk


def tried(pattern, start, every=1, next_major=0):
    """Walk over versions whose results are `pattern`, in which `p` passes."""
    calls = []

    def works(version):
        calls.append(int(version.partition(".")[2]))
        return pattern[int(version.partition(".")[2])] == "p"

    versions = [f"{int(n >= next_major)}.{n}" for n in range(len(pattern))]
    walk(versions, versions[start], every, works)
    assert len(calls) == len(set(calls))
    return sorted(calls)


def test_each_direction_ends_after_two_failures_and_the_newest_is_always_tried():
    assert tried("ffffppfffff", 4) == [2, 3, 4, 5, 6, 7, 10]


def test_one_failure_does_not_end_the_walk():
    assert tried("pfpfp", 2) == [0, 1, 2, 3, 4]


def test_a_start_that_fails_still_looks_two_to_each_side():
    assert tried("fffpffffff", 5) == [1, 2, 3, 4, 5, 6, 7, 9]


def test_where_a_new_major_has_dropped_tensorflow_the_one_before_is_tried():
    assert tried("fppffffffff", 9, next_major=3) == [0, 1, 2, 3, 4, 7, 8, 9, 10]


def test_a_long_range_is_sampled():
    assert tried("p" * 40, 18, every=16) == [0, 16, 18, 32, 39]


@given(st.integers(0, 20), st.integers(1, 40), st.integers(0, 20), st.integers(1, 16), st.data())
def test_both_edges_of_a_range_are_exact_however_it_is_sampled(below, size, above, every, data):
    pattern = "f" * below + "p" * size + "f" * above
    found = tried(pattern, data.draw(st.integers(below, below + size - 1)), every)
    edges = {below - 1, below, below + size - 1, below + size} & set(range(len(pattern)))
    assert edges <= set(found)
