"""The advice for each problem with a script's set-up."""

import pytest

from tfrepro.verdicts.problems import ProblemCode, SetUpProblem, advice_for


@pytest.mark.parametrize("code", ProblemCode)
def test_a_command_without_in_place_has_advice_that_does_not_name_it(code):
    advice = advice_for(SetUpProblem(code, "thing"), can_run_in_place=False)

    assert advice and "--in-place" not in advice


@pytest.mark.parametrize(
    ("code", "subject", "ending"),
    [
        (ProblemCode.MISSING_PACKAGE, "pandas", "--with pandas"),
        (ProblemCode.MISSING_PACKAGE, "setuptools<82", "--with 'setuptools<82'"),
        (ProblemCode.OWN_MODULE_NOT_ON_PATH, "my code", "--env 'PYTHONPATH=my code'"),
    ],
)
def test_advice_can_be_pasted_into_a_shell(code, subject, ending):
    assert advice_for(SetUpProblem(code, subject)).endswith(ending)
