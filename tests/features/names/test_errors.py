import pytest

NO_OPS = "ImportError: cannot import name 'ops' from 'keras' ({})"
NO_ATTRIBUTE = "AttributeError: module '{}' has no attribute '{}'"
UNEXPECTED = "TypeError: {}() got an unexpected keyword argument '{}'"
THROUGH = (
    'Traceback (most recent call last):\n  File "/v/site-packages/{}/a.py", line 1, in f\n    x\n'
)


@pytest.mark.parametrize(
    ("error", "subject"),
    [
        ("ModuleNotFoundError: No module named \u2018keras.engine\u2019", "keras.engine"),
        ("ImportError: No module named tensorflow.contrib", "tensorflow.contrib"),
        (
            "cannot import name 'Adam' from 'keras.optimizers' (C:\\v\\keras)",
            "keras.optimizers.Adam",
        ),
        (NO_ATTRIBUTE.format("tensorflow._api.v2.train", "Saver"), "tensorflow.train.Saver"),
        (
            NO_ATTRIBUTE.format("keras._tf_keras.keras.layers", "experimental"),
            "tensorflow.keras.layers.experimental",
        ),
        (NO_ATTRIBUTE.format("keras.api._v2.keras", "ops"), "tensorflow.keras.ops"),
        (
            "AttributeError: 'Functional' object has no attribute 'fit_generator'",
            "tensorflow.keras.Model.fit_generator",
        ),
        (
            UNEXPECTED.format("TensorFlowTrainer.fit", "workers"),
            "tensorflow.keras.Model.fit(workers)",
        ),
        (NO_OPS.format(r"C:\Programs (x86)\Lib\site-packages\keras\__init__.py"), "keras.ops"),
        (UNEXPECTED.format("dropout_v2", "keep_prob"), "tensorflow.nn.dropout(keep_prob)"),
        (
            "AttributeError: 'PrefetchDataset' object has no attribute 'make_one_shot_iterator'",
            "tensorflow.data.Dataset.make_one_shot_iterator",
        ),
        (UNEXPECTED.format("reduce_sum", "keep_dims"), "tensorflow.reduce_sum(keep_dims)"),
        (
            "ValueError: Unrecognized keyword arguments passed to LSTM: {'time_major': False}",
            "tensorflow.keras.layers.LSTM(time_major)",
        ),
        (
            "ValueError: Argument(s) not recognized: {'lr': 0.001}",
            "tensorflow.keras.optimizers.Adam(lr)",
        ),
        (
            "AttributeError: `dense` is not available with Keras 3.",
            "tensorflow.compat.v1.layers.dense",
        ),
    ],
)
def test_a_name_that_only_some_releases_have_is_a_fact(diagnose, error, subject):
    found = diagnose(error)
    assert [fact.subject for fact in found.facts if fact.kind == "api"] == [subject]
    assert not found.hints and not found.unmatched


@pytest.mark.parametrize(
    ("error", "hint"),
    [
        (NO_ATTRIBUTE.format("keras.layers", "Dens"), "Did you mean `keras.layers.Dense`?"),
        ("ModuleNotFoundError: No module named 'keras.model'", "Did you mean `keras.models`?"),
        ("ModuleNotFoundError: No module named 'TensorFlow'", "Did you mean `tensorflow`?"),
        ("ModuleNotFoundError: No module named 'tensorflow'", "not installed"),
        (NO_ATTRIBUTE.format("tensorflow", "constant"), "broken"),
        (NO_ATTRIBUTE.format("tensorflow", "python"), "add `import tensorflow.python`"),
        (
            "AttributeError: partially initialized module 'keras' has no attribute 'engine'",
            "file or folder of your own",
        ),
        (NO_OPS.format("/home/me/app/keras/__init__.py"), "file or folder of your own"),
        (NO_OPS.format("unknown location"), "file or folder of your own"),
    ],
)
def test_what_no_version_explains_is_only_a_hint(diagnose, error, hint):
    found = diagnose(error)
    assert not found.facts and not found.unmatched
    assert [hint in each for each in found.hints] == [True]


@pytest.mark.parametrize(
    "error",
    [
        "ImportError: cannot import name 'Adam' from 'torch.optim'",
        "ModuleNotFoundError: No module named 'tensorflow_ranking'",
        "AttributeError: 'Sequential' object has no attribute 'fit'",
        "AttributeError: 'NoneType' object has no attribute 'predict_classes'",
        THROUGH.format("torch") + "AttributeError: 'Adam' object has no attribute 'lr'",
        THROUGH.format("mine").replace("    x", "    torch.optim.Adam(p, decay=1)")
        + UNEXPECTED.format("Adam.__init__", "decay"),
        UNEXPECTED.format("fit", "epochs"),
        UNEXPECTED.format("__init__", "lr"),
    ],
)
def test_another_librarys_error_gets_no_answer(diagnose, error):
    found = diagnose(error)
    assert (found.facts, found.hints, len(found.unmatched)) == ((), (), 1)


def test_the_package_that_asked_is_named(diagnose):
    log = THROUGH.format("mrcnn") + NO_ATTRIBUTE.format("tensorflow", "log")
    assert "mrcnn asked for it" in diagnose(log).facts[0].summary


@pytest.mark.parametrize(
    ("error", "caveat"),
    [
        ("ModuleNotFoundError: No module named 'keras.wrappers'", "may hold other things"),
        (
            "ValueError: Unrecognized keyword arguments passed to Embedding: {'input_length': 9}",
            "the survey saw only a warning",
        ),
    ],
)
def test_a_fact_says_where_it_may_not_explain_the_error(diagnose, error, caveat):
    assert caveat in diagnose(error).facts[0].summary
    assert caveat not in diagnose("No module named 'keras.engine'").facts[0].summary


def test_a_missing_internal_name_points_to_keras(diagnose):
    [fact] = diagnose(NO_ATTRIBUTE.format("tensorflow.compat.v2.__internal__", "tf2")).facts
    assert "is there for Keras and other add-ons" in fact.summary


def test_the_error_may_be_the_argument_but_a_mistyped_file_is_not_one(tfrepro):
    found = tfrepro("diagnose", NO_ATTRIBUTE.format("tensorflow", "log"))
    assert "use `tensorflow.math.log`" in found.stdout
    assert tfrepro("diagnose", "my last run.log").status == 2
