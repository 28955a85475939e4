"""`tfrepro table --forget`."""

import pytest

from tests.features.survey.test_names import sheet
from tests.support.surveys import add_probe
from tfrepro.record.surveys.api.sheet import ApiSheet, ApiSheets


def test_a_release_outside_the_matrix_loses_its_results_and_no_other_does(tfrepro):
    tfrepro.add("fine", "pass")
    add_probe(tfrepro, "tensorflow", "import tensorflow")
    tfrepro.run("--tf", "2.10.0,2.10.1")
    tfrepro("survey", "packages", "--tf", "2.10.0,2.10.1")

    assert tfrepro("table", "--forget", "2.10.0").status == 0

    assert not list(tfrepro.root.glob("results/**/2.10.0.json"))
    assert len(list(tfrepro.root.glob("results/**/2.10.1.json"))) == 2


@pytest.mark.parametrize(
    ("release", "reason"),
    [("2.10.1", "is in matrix.yaml"), ("../x", "not an exact release"), ("2.9.0", "holds nothing")],
)
def test_it_refuses_what_is_not_a_recorded_release_outside_the_matrix(tfrepro, release, reason):
    tfrepro.add("fine", "pass")
    result = tfrepro("table", "--forget", release)
    assert result.status == 2
    assert reason in result.stderr


def test_the_api_survey_is_left_as_if_the_release_had_never_been_in_it(tmp_path):
    names = {"2.8.1": ("a", "b"), "2.9.0": ("b", "c"), "2.9.4": ("a", "b", "d")}
    with_it, without_it = ApiSheets(tmp_path / "a", ApiSheet), ApiSheets(tmp_path / "b", ApiSheet)
    for tf, members in names.items():
        measured = sheet(tf, {"members": {"tensorflow": members}})
        with_it.write(tf, [measured])
        if tf != "2.9.0":
            without_it.write(tf, [measured])

    assert with_it.forget("2.9.0")

    assert with_it.path().read_text() == without_it.path().read_text()
