import pytest

from tfrepro.errors import InputError
from tfrepro.project.suite import Suite
from tfrepro.record.surveys.api.names import Found
from tfrepro.record.surveys.behaviour.generating import generate
from tfrepro.record.surveys.behaviour.loading import load_cases
from tfrepro.record.surveys.behaviour.public import Callable
from tfrepro.record.surveys.behaviour.recipes import Recipe
from tfrepro.record.surveys.behaviour.scripts import Helpers

DENSE = Callable("layers", "Dense", Found(), ["seed", "units", "use_bias"])


def code(*recipes):
    return [case.code for case in generate([DENSE], recipes, Helpers("", {}))]


def test_each_argument_and_each_input_is_varied_by_itself():
    recipe = Recipe(
        names=".+",
        code="f($call, $input)",
        input="x",
        inputs={"masked input": "masked($input)"},
        required={"units|filters": "2"},
        values={"use_.*": ("False",), "units": ("1", "2"), "strides": ("2",)},
    )
    assert code(recipe) == [
        "f(keras.layers.Dense(units=2), x)",
        "f(keras.layers.Dense(units=2), masked(x))",
        "f(keras.layers.Dense(units=1), x)",
        "f(keras.layers.Dense(units=2, use_bias=False), x)",
    ]


def test_a_later_recipe_overrides_an_earlier_one_for_the_names_that_it_matches():
    general = Recipe(names=".+", code="$call", values={"seed|units": ("1",)})
    particular = Recipe(names="Dense", values={"seed": ()})
    other = Recipe(names="Den", code="")
    assert code(general, particular, other) == [
        "keras.layers.Dense()",
        "keras.layers.Dense(units=1)",
    ]


def test_a_scenario_gets_the_helpers_that_it_needs_and_no_others(tmp_path, capsys):
    path = tmp_path / "surveys/behaviour/scenarios/mine.py"
    path.parent.mkdir(parents=True)
    path.write_text(
        "import functools, missing\n"
        "LIMIT = 3\n"
        "@functools.cache\ndef doubled():\n    return 2 * LIMIT\n"
        "def unused():\n    missing.call()\n"
        'def scenario_six():\n    """Twice\n    three.\n\n    Uses: keras.Model.fit(x, y),\n'
        '    tf.add\n    """\n    print(doubled())\n'
    )
    (case,) = load_cases(Suite(tmp_path)).by_id.values()
    exec(case.script, {})
    assert capsys.readouterr().out == "6\n"
    assert (case.id, case.title) == ("mine: six", "Twice three")
    assert case.uses == ("keras.Model.fit(x, y)", "tf.add")


def test_a_scenario_that_does_not_parse_is_named(tmp_path):
    path = tmp_path / "surveys/behaviour/scenarios/mine.py"
    path.parent.mkdir(parents=True)
    path.write_text("\ndef scenario_broken(:\n")
    with pytest.raises(InputError, match=r"mine\.py:2"):
        load_cases(Suite(tmp_path))
