import pytest

import tfrepro
from tfrepro.features.stack.faults import KerasFault, badness

SWAPPED = KerasFault("swapped", "", "silent", {"3.4.1": False, "3.6.0": True, "3.10.0": False})


def keras_of(result):
    return next(each.version for each in result.packages if each.package == "keras")


def test_a_version_is_spared_only_if_its_neighbours_were():
    versions = ["3.0.5", "3.4.1", "3.5.0", "3.6.0", "3.9.0", "3.10.0", "3.11.0"]
    assert [each for each in versions if SWAPPED.is_in(each)] == ["3.5.0", "3.6.0", "3.9.0"]


def test_one_silent_fault_outweighs_any_that_stop():
    stopping = [KerasFault(str(n), "", "stops", {"3.6.0": False, "3.10.0": True}) for n in range(3)]
    assert badness("3.10.0", [SWAPPED, *stopping]) < badness("3.6.0", [SWAPPED, *stopping])


@pytest.mark.not_quick
def test_the_keras_that_swaps_losses_is_not_chosen():
    chosen = tfrepro.stack("2.17")
    own = tfrepro.stack("2.17", with_packages=["keras==3.6.0"])

    assert keras_of(chosen) != keras_of(own) == "3.6.0"
    assert "named-losses-swapped" in [fault.id for fault in own.silent_faults]
    assert "named-losses-swapped" not in [fault.id for fault in chosen.silent_faults]


@pytest.mark.not_quick
def test_an_add_on_keeps_the_keras_that_it_was_tried_with():
    result = tfrepro.stack("2.17", with_packages=["keras-tuner"])

    assert keras_of(result) == "3.6.0"
    assert any("has fewer known faults" in notice for notice in result.notices)
