import pytest

from tests.features.results import printed_from_json
from tfrepro.features.names.asking import ask
from tfrepro.features.names.function import api
from tfrepro.features.names.text import show
from tfrepro.record.surveys.api import words as render
from tfrepro.record.surveys.api.availability import look_up

UP_TO = "<=2.19.1"


def spans(names, text):
    (answer,) = ask(names, text)
    return answer.availability.name, render.span(
        names, answer.availability.present & names.within(UP_TO)
    )


@pytest.mark.parametrize(
    ("text", "name", "present"),
    [
        ("tf.estimator", "tensorflow.estimator", "1.15 to 2.15"),
        ("`tf.contrib`", "tensorflow.contrib", "1.15"),
        ("import keras.engine as e", "keras.engine", "1.15 to 2.12"),
        (
            ">>> from keras.optimizers import Adam",
            "keras.optimizers.Adam",
            "1.15 to 2.4, 2.9 to 2.19",
        ),
        ("Model.fit(workers)", "tensorflow.keras.Model.fit(workers)", "1.15 to 2.15"),
        ("h = model.fit(x, y, workers=4)", "tensorflow.keras.Model.fit(workers)", "1.15 to 2.15"),
        ("Adam(lr=0.1)", "tensorflow.keras.optimizers.Adam(lr)", "2.6 to 2.15"),
        (
            "tf.keras.layers.LSTM(time_major)",
            "tensorflow.keras.layers.LSTM(time_major)",
            "2.0 to 2.15",
        ),
        ("keras._tf_keras.keras.layers.Dense", "tensorflow.keras.layers.Dense", "1.15 to 2.19"),
        (
            "Sequential.predict_classes",
            "tensorflow.keras.Sequential.predict_classes",
            "1.15 to 2.5",
        ),
        ("model.predict_classes", "tensorflow.keras.Sequential.predict_classes", "1.15 to 2.5"),
        ("fit_generator", "tensorflow.keras.Model.fit_generator", "1.15 to 2.15"),
        ("Dense", "tensorflow.keras.layers.Dense", "1.15 to 2.19"),
        ("Layer", "tensorflow.keras.layers.Layer", "1.15 to 2.19"),
        # It is there on later releases too, but only to raise.
        (
            "tf.keras.optimizers.legacy.Adam",
            "tensorflow.keras.optimizers.legacy.Adam",
            "2.9 to 2.15",
        ),
    ],
)
def test_a_name_is_taken_as_people_write_it(names, text, name, present):
    assert spans(names, text) == (name, present)


@pytest.mark.parametrize(
    ("text", "first", "reason"),
    [
        ("tf.random_normal", "tensorflow.random.normal", "same"),
        ("tf.nn.dropout(keep_prob)", "tensorflow.compat.v1.nn.dropout(keep_prob)", "same"),
        # On 1.15 these were also `image.resize` and `initializers.truncated_normal`.
        ("tf.image.resize_images", "tensorflow.compat.v1.image.resize_images", "same"),
        (
            "tf.truncated_normal_initializer",
            "tensorflow.compat.v1.truncated_normal_initializer",
            "same",
        ),
        ("keras.backend.set_value", "tensorflow.keras.backend.set_value", "once-same"),
        ("import keras.optimizers.adam", "tensorflow.keras.optimizers", "holds"),
        # They were one class in 2.9, and two from 2.11 on.
        ("tf.keras.optimizers.legacy.Adam", "tensorflow.keras.optimizers.Adam", "namesake"),
    ],
)
def test_the_first_offer_claims_no_more_than_was_seen(names, text, first, reason):
    offer = ask(names, text)[0].instead[0]
    assert (offer.name, offer.reason) == (first, reason)


def test_an_object_is_the_same_only_until_keras_3_rewrites_it(names):
    (answer,) = ask(names, "keras.engine.base_layer.Layer")
    offers = [each for each in answer.instead if each.name == "keras.layers.Layer"]
    reasons = {
        each.reason: render.span(names, each.releases & names.within(UP_TO)) for each in offers
    }
    assert reasons == {"same": "2.13 to 2.15", "once-same": "2.16 to 2.19"}
    assert "try `keras.layers.Layer` (untried" in " ".join(render.details(names, answer))


def test_a_different_function_is_not_offered_where_the_same_one_is(names):
    (answer,) = ask(names, "tf.image.resize_images")
    assert "tensorflow.image.resize" not in [each.name for each in answer.instead]


def test_a_keyword_that_depends_on_the_file_is_not_called_taken(names):
    (answer,) = ask(names, "model.save(save_format='tf')")
    headline = render.headline(names, answer.availability)
    assert "unless the path ends in .keras" in headline and "warning" not in headline


def test_no_last_release_is_named_if_later_ones_were_not_measured(names):
    said = " ".join(render.details(names, ask(names, "tf.keras.models.load_model(options)")[0]))
    assert "Not measured on 2.12 to 2.15" in said and "last release" not in said


def test_releases_that_no_replacement_covers_are_named(names):
    said = " ".join(render.details(names, ask(names, "tf.layers.dense")[0]))
    assert "No replacement was found for 2.16 to" in said


def test_a_range_may_have_a_hole(names):
    present = spans(names, "keras.preprocessing.sequence.pad_sequences")[1]
    assert present == "1.15 to 2.8, 2.13 to 2.19"


def test_a_name_that_a_lazy_module_does_not_list_is_found(names):
    assert "2.11.1" in names.listed(
        look_up(names, "tensorflow.python.training.tracking.base.Trackable").present
    )


def test_importing_and_attributes_can_disagree(names):
    release = names.bits(["2.19.1"])
    assert ask(names, "tf.python.ops.math_ops")[0].import_only & release
    (answer,) = ask(names, "import tensorflow.losses")
    assert answer.availability.absent & answer.attribute_only & release


@pytest.mark.parametrize(
    ("text", "tf", "instead"),
    [
        ("tf.log", "2.19.1", "tensorflow.math.log"),
        ("tf.Session", "2.19.1", "tensorflow.compat.v1.Session"),
        ("keras.engine.base_layer.Layer", "2.19.1", "keras.layers.Layer"),
        ("keras.layers.convolutional", "2.19.1", "keras.layers"),
        ("keras.optimizers.Adam", "2.7.4", "tensorflow.keras.optimizers.Adam"),
        ("SGD(lr)", "2.19.1", "tensorflow.keras.optimizers.SGD(learning_rate)"),
        ("SGD(decay)", "2.12.1", "tensorflow.keras.optimizers.legacy.SGD(decay)"),
        ("tf.keras.layers.LocallyConnected1D", "2.19.1", "tf_keras.layers.LocallyConnected1D"),
        ("tf.nn.dropout(keep_prob)", "2.19.1", "tensorflow.compat.v1.nn.dropout(keep_prob)"),
        ("tf.estimator", "2.19.1", None),
        # tf.nest.flatten has the name, and does another job.
        ("tf.contrib.layers.flatten", "2.19.1", None),
    ],
)
def test_the_first_replacement_is_one_that_resolves_there(names, text, tf, instead):
    (answer,) = ask(names, text)
    offered = [each.name for each in answer.instead if each.releases & names.bits([tf])]
    assert next(iter(offered), None) == instead
    for each in answer.instead:
        dotted, _, keyword = each.name.rstrip(")").partition("(")
        assert not each.releases & ~look_up(names, dotted, keyword or None).present


@pytest.mark.parametrize("question", ["keras.engine", "model.save(save_format='tf')", "Dense"])
def test_the_function_prints_nothing_and_its_json_has_all_that_the_text_says(
    real, capsys, question
):
    result = api(question)
    assert capsys.readouterr().out == ""
    assert printed_from_json(result, show).split() == real("api", question).stdout.split()


def test_the_command_answers_from_the_bundled_record(tfrepro):
    found = tfrepro("api", "from", "keras.engine", "import", "Layer,", "Input", "--json").json
    assert [each["name"] for each in found["names"]] == ["keras.engine.Layer", "keras.engine.Input"]
    assert "2.4.4" in found["present"] and "2.19.1" in found["absent"]
    assert found["instead"][0] == "keras.layers.Layer"
    assert (
        "Did you mean `tensorflow.keras.layers.Dense`?"
        in tfrepro("api", "tf.keras.layers.Dens").stdout
    )


@pytest.mark.parametrize(
    ("text", "advice"),
    [("torch.nn", "not a public name"), ("no attribute 'x' here", "diagnose"), ("", "not a name")],
)
def test_what_is_not_a_name_of_tensorflow_gets_one_line(tfrepro, text, advice):
    result = tfrepro("api", text)
    assert (result.status, result.stderr.count("\n")) == (2, 1)
    assert advice in result.stderr


def test_compare_lists_the_names_that_go_and_come(real):
    changed = real("compare", "2.12", "2.16", "--json").json["api"]
    assert {"tensorflow.estimator", "tensorflow.estimator.Estimator"} <= set(changed["removed"])
    assert "tensorflow.keras.ops" in changed["added"]
    assert not [name for name in changed["removed"] if ".python." in name or "._" in name]
    shown = real("compare", "2.12", "2.16", "--all").stdout
    assert "estimator" in shown.partition("names removed")[2][:200]


def test_several_names_are_each_answered():
    assert api("tf.estimator", "tf.contrib") == api("tf.estimator; tf.contrib")
    assert api("import", "keras.engine") == api("import keras.engine")
