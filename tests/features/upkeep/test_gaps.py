"""What `lint` asks of the record behind a headline."""

import pytest

from tests.support.records import (
    ENVIRONMENT,
    KERAS_2,
    VARIANT,
    add_recorded,
    entry_of,
    record,
    record_with,
)
from tfrepro.features.upkeep.gaps import gaps
from tfrepro.project.suite import Suite
from tfrepro.record.tables import recorded_table


def having(**packages):
    return ENVIRONMENT.model_copy(update={"packages": packages})


def test_lint_asks_about_another_error_after_a_fix(made_up):
    assert "add that error's signature" in " ".join(gaps(entry_of(made_up, "fppo")))


@pytest.mark.parametrize(
    ("settings", "asks"), [("", True), (KERAS_2, False), (KERAS_2.replace("'1'", "''"), True)]
)
def test_lint_asks_for_keras_2_where_keras_3_ends_a_failure(made_up, settings, asks):
    path = add_recorded(made_up, "it", "....", f"upstream = 'bug' # keras\n{settings}")
    for column, (letter, keras) in enumerate(zip("ffpp", "2233", strict=True)):
        record_with(made_up, path, letter, column, having(keras=f"{keras}.0"))
    if settings:
        record(made_up, path, "ffff", variant="v")
    (entry,) = recorded_table(Suite(made_up)).entries
    assert [text.partition(";")[0] for text in gaps(entry)] == ["Keras 3 may only hide it"] * asks


def test_lint_asks_for_a_conflict_wherever_the_release_has_an_older_package(made_up):
    settings = f"kind = 'conflict'\n{VARIANT}with = ['numpy==2.0']\ntf = '==2.9.*'"
    path = add_recorded(made_up, "it", "....", settings)
    for column, numpy in enumerate(["1.0", "1.1", "1.2", "2.1"]):
        record_with(made_up, path, "p", column, having(numpy=numpy))
    record(made_up, path, "s.ss", variant="v")
    record_with(made_up, path, "f", 1, having(numpy="2.0"), variant="v")
    (found,) = gaps(recorded_table(Suite(made_up)).entries[0])
    assert "it [v] leaves out 2.8, 2.10," in found
