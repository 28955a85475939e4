from tests.record.behaviour.made_up import SETUPS, call, confirmed, sheet, sweeps
from tfrepro.record.surveys.behaviour import describing, upgrades
from tfrepro.record.surveys.behaviour.findings import Findings

BROKEN = "ValueError: this is broken now"
MISSING = "AttributeError: module 'keras.layers' has no attribute 'Dense'"


def changes(histories):
    return describing.overview(confirmed(histories)).changes


def steps(*history):
    found = changes({call("Dense"): history})
    return sorted((each.old.key, each.new.key, each.kind) for each in found)


def upgrade(history, old, new):
    overview = describing.overview(confirmed({call("Dense"): history}))
    return [(each.kind, each.before, each.after) for each in upgrades.between(overview, old, new)]


def test_a_change_is_traced_to_the_package_that_differs():
    found = changes({call("Dense"): ["1", "2", "3", "4"]})
    assert {each.after: each.arrives_with for each in found} == {
        "2": "TensorFlow 2.16.2 with Keras 3.0.5",
        "3": "Keras 3.4.1",
        "4": "TensorFlow 2.17.1 with Keras 3.6.0",
    }


def test_a_value_that_changes_behind_an_error_is_found():
    assert steps("1", BROKEN, "2") == [
        ("2.15.1", "2.16.2", "values"),
        ("2.15.1", "2.16.2+3.0.5", "error"),
    ]


def test_a_name_that_comes_or_goes_is_left_to_the_api_survey():
    assert steps(MISSING, "1", "1", MISSING) == []
    assert steps(BROKEN, BROKEN, "1") == []


def test_a_nightly_is_compared_with_the_last_release():
    assert steps("1", "1", "1", "1", "2") == [("2.17.1", "nightly", "values")]


def test_calls_that_change_for_one_cause_are_one_change():
    histories = {
        call("Conv1D"): ["1", "2"],
        call("Conv2D"): ["3", "4"],
        call("Conv2D", strides="2"): ["5", "6"],
        call("GRU", "masked input"): ["1", "2"],
        call("LSTM", "masked input"): ["3", "4"],
        call("LSTM", unroll="True"): ["3", "4"],
        call("ReLU"): ["1", "ValueError: bad shape (2, 3)"],
        call("ELU"): ["1", "ValueError: bad shape (4, 5)"],
    }
    assert sorted((each.subject, each.cases) for each in changes(histories)) == [
        ("keras.layers.Conv1D", 3),
        ("keras.layers.ELU", 2),
        ("keras.layers.GRU", 2),
        ("keras.layers.LSTM", 1),
    ]


def test_a_changed_dtype_does_not_swallow_a_changed_value():
    histories = {
        call("Hashing"): ["int64[1] 1", "int32[1] 1"],
        call("Hashing", salt="7"): ["int64[1] 1", "int32[1] 2"],
    }
    assert [each.kind for each in changes(histories)] == ["values", "dtype"]


def test_a_change_counts_only_if_its_script_does_the_same_by_itself():
    case = call("Dense")

    def reported(*alone):
        sheets = sweeps({case: ["1", "2"]})
        if alone:
            sides = zip(("before: ", "after: "), alone, strict=True)
            both = {side + case.id: {"output": shown} for side, shown in sides}
            sheets.append(sheet(SETUPS[1], both, "confirming layers"))
        overview = describing.overview(Findings([case], sheets))
        return len(overview.changes), overview.unconfirmed

    assert reported("1", "2") == (1, 0)
    assert reported() == reported("1", "1") == reported("1", "3") == (0, 1)


def test_an_upgrade_lists_what_differs_between_its_own_two_ends():
    assert upgrade(["1", "2", "3", "4"], "2.15.1", "2.17.1") == [("values", "1", "4")]
    assert upgrade(["1", "2", "2", "2"], "2.17.1", "2.15.1") == [("values", "2", "1")]
    assert upgrade(["1", "2", "2", "1"], "2.15.1", "2.17.1") == []
    assert upgrade(["1", "2", "2", "2"], "2.16.2", "2.17.1") == []
    assert upgrade(["1", BROKEN, BROKEN, "1"], "2.15.1", "2.16.2") == [("error", "runs", BROKEN)]
    assert upgrade(["1", BROKEN, BROKEN, "1"], "2.15.1", "2.17.1") == []
    assert upgrade(["1", BROKEN, BROKEN, "1"], "2.17.1", "2.16.2") == [("error", "runs", BROKEN)]
    assert upgrade(["1", "2"], "2.15.1", "2.12.1") == []
