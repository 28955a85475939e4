"""The sentence and the action with which an answer begins, for each kind of cause."""

import pytest

import tfrepro
from tests.features.diagnose.cases import MANGLINGS, raised, read
from tests.features.results import printed_from_json
from tfrepro.features.diagnose import text

CUDNN = (
    "2024-05-01 10:00:00.1: E cuda_dnn.cc:447] Loaded runtime CuDNN library: 8.1.0 but source was"
    " compiled with: 8.9.4.  CuDNN library needs to have matching major version and equal or"
    " higher minor version."
)
NO_CUDART = "W dso_loader.cc:64] Could not load dynamic library 'cudart64_101.dll'; dlerror: none"
LOST_ENGINE = "ModuleNotFoundError: No module named 'keras.engine'"


def lead(log):
    found = tfrepro.diagnose(log).lead
    return f"{found.cause} {found.action}" if found else None


@pytest.mark.parametrize("mangle", MANGLINGS.values(), ids=MANGLINGS)
def test_a_mismatch_of_cudnn_leads_although_another_error_follows(mangle):
    log = f"{CUDNN}\nUnimplementedError: Graph execution error: DNN library is not found."

    assert "built for cuDNN 8.9.4, and cuDNN 8.1.0 was loaded" in lead(mangle(log))


def test_a_warning_about_the_gpu_does_not_lead_when_something_else_stopped_the_code():
    assert "CUDA 10.1" in lead(NO_CUDART)
    assert "2.1 to 2.3 was built for" in tfrepro.diagnose(NO_CUDART).facts[0].summary
    for ending in ("KeyError: 'label'", "NotFoundError: a.jpg; No such file", "Killed"):
        assert lead(f"{NO_CUDART}\n{ending}") is None


@pytest.mark.parametrize(
    "log",
    [
        raised("ModuleNotFoundError: No module named 'google.cloud'", "tensorflow_datasets/a.py"),
        raised("ImportError: cannot import name 'x' from 'numpy' (/me/numpy.py)", "keras/a.py"),
        raised("ImportError: libcudnn.so.8: cannot open shared object file", "torch/__init__.py"),
        "AttributeError: module 'imp' has no attribute 'relaod'",
        "ModuleNotFoundError: No module named 'distutils.util'",
        "ERROR: No matching distribution found for nvidia-nccl-cu12",
        "ptxas fatal   : Value 'sm_30' is not defined for option 'gpu-name'",
        "ImportError: DLL load failed while importing _pywrap_tfe: The paging file is too small",
    ],
)
def test_a_near_miss_gets_no_lead(log):
    assert lead(log) is None


def test_what_was_not_run_says_so():
    (fact,) = tfrepro.diagnose(CUDNN).facts

    assert fact.basis == "cited"
    assert "This was not run." in fact.details


@pytest.mark.parametrize(
    ("log", "said"),
    [
        ("not built with CUDA kernel binaries compatible with compute capability 9.0.", "2.16"),
        ("not built with CUDA kernel binaries compatible with compute capability 12.0.", "RTX 50"),
        (
            "tensorflow 2.13.0 requires x, but you have y\nStatus: CUDA driver version is"
            " insufficient for CUDA runtime version",
            "CUDA 11.8, which needs 450",
        ),
        ("TensorFlow version: 2.11.0\nNotFoundError: dlopen(/a/libmetal_plugin.dylib)", "==0.7.*"),
        ("a-win_amd64.whl\nERROR: No matching distribution found for nvidia-nccl-cu12", "WSL2"),
    ],
)
def test_gpus_and_platforms_are_answered_for_the_logs_release(log, said):
    assert said in lead(log)


def test_a_library_that_asks_for_a_lost_name_is_named_with_the_version_that_stops():
    said = lead(raised(LOST_ENGINE, "keras_cv/a.py"))

    assert said.startswith("Your keras-cv needs `keras.engine`")
    assert '"keras-cv>=0.' in said


def test_a_rewrite_of_the_users_code_is_not_offered_for_a_librarys():
    error = "AttributeError: module 'tensorflow' has no attribute 'log'"

    assert "tf.math" in lead(error)
    assert "Upgrade somelib" in lead(raised(error, "somelib/a.py"))


def test_two_libraries_that_do_not_fit_are_both_named():
    error = "ImportError: cannot import name '_print_elapsed_time' from 'sklearn.utils'"

    assert "Your scikeras asks for" in lead(raised(error, "scikeras/a.py"))
    assert "your version of scikit-learn" in lead(raised(error, "scikeras/a.py"))
    assert lead(error) is None


def test_what_python_removed_is_blamed_only_on_a_python_that_lacks_it():
    error = "ModuleNotFoundError: No module named 'imghdr'"
    on = "/usr/lib/python{}/site-packages/tensorboard/a.py".format

    assert lead(f'File "{on("3.13")}", line 1\n{error}').startswith("Python 3.13 removed `imghdr`")
    assert lead(f'File "{on("3.11")}", line 1\n{error}') is None


def test_a_message_that_itself_speaks_of_versions_is_answered_without_its_tail():
    said = lead("ValueError: Your currently installed version of Keras is Keras 3, but this is not")

    assert said.startswith("Your transformers needs Keras 2")


def test_a_mistake_that_keras_3_words_differently_blames_no_version():
    error = "ValueError: Arguments `target` and `output` must have the same rank (ndim). Received:"

    found = tfrepro.diagnose(error)

    assert (found.lead, found.facts) == (None, ())
    assert found.unexplained[0].raised_by.startswith("Keras 3.0")


def test_an_older_tensorflow_is_considered_before_a_broken_installation():
    (hint,) = tfrepro.diagnose("AttributeError: module 'tensorflow' has no attribute 'io'").hints

    assert hint.index("an older one, upgrade it") < hint.index("broken")


@pytest.mark.parametrize(
    "log",
    [
        "ValueError : Argument(s) not recognized : {'lr' : 0.001}",
        "/site-packages/keras/a.py:4: UserWarning: Old.\n  warnings.warn(\nValueError: File format"
        " not supported: filepath=w.tf. Keras 3 only supports V3 `.keras` files, `.weights.h5`"
        " files, legacy H5 format files",
        "CRITICAL:pipenv.factory:Could not find a version that satisfies the requirement"
        " tensorflow (from versions: none)",
    ],
    ids=["spaces before colons", "a warning above", "a prefix"],
)
def test_an_error_is_found_as_people_paste_it(log):
    assert lead(log)


def test_an_error_that_several_packages_give_is_not_laid_on_the_first():
    said = lead(
        "ValueError: numpy.dtype size changed, may indicate binary incompatibility."
        " Expected 96 from C header, got 88 from PyObject"
    )

    assert "h5py, pandas, scikit-learn" in said


def test_a_name_that_went_and_came_back_does_not_send_the_user_into_the_gap():
    said = lead("AttributeError: 'Sequential' object has no attribute '_get_save_spec'")

    assert "move to TensorFlow 2.21 or later" in said


@pytest.mark.parametrize("files", [[], ["tensorflow/python/framework/load_library.py"]])
def test_a_package_is_not_blamed_for_the_binary_of_one_that_it_depends_on(files):
    error = (
        "NotFoundError: /v/site-packages/tensorflow_text/python/ops/_boise_offset_converter.so:"
        " undefined symbol: _ZN6tflite4shim23TfShapeInferenceContextC1EPN10tensorflow15"
        "shape_inference16InferenceContextE"
    )
    said = lead(raised(error, *files))

    assert "Your tensorflow-text" in said
    assert "uninstall tensorflow-cpu" in said


def test_a_known_failure_inside_a_library_names_the_library():
    error = "ValueError: A KerasTensor cannot be used as input to a TensorFlow function."
    in_keras = "keras/src/backend/common/keras_tensor.py"

    assert "inside faces" in lead(raised(error, "faces/model.py", in_keras))
    assert "The call is inside" not in lead(raised(error, in_keras))
    assert "inside faces" not in lead(raised(error, "faces/a.py", "keras/__init__.py", in_keras))


def test_pythons_own_words_are_not_put_down_to_a_library():
    error = "TypeError: Fitter.__init__() got an unexpected keyword argument 'speed'"

    assert [each.raised_by for each in tfrepro.diagnose(error).unexplained] == [None]


@pytest.mark.parametrize(
    "error",
    [
        "AttributeError: module 'numpy' has no attribute 'zeroes'. Did you mean: 'zeros'?",
        "ImportError: cannot import name 'arrray' from 'numpy' (/v/site-packages/numpy/a.py)",
        "ModuleNotFoundError: No module named 'sklearn.metrcs'",
    ],
)
def test_a_typo_in_the_users_installed_project_is_no_clash_of_versions(error):
    found = tfrepro.diagnose(raised(error, "mine/keras_model.py"))

    assert (found.lead, found.facts) == (None, ())
    assert "If mine is your own project, check the spelling" in found.hints[0]


def test_a_name_that_once_existed_is_a_clash_whoever_asks():
    error = "AttributeError: module 'numpy' has no attribute 'float'"

    assert "Your mine asks for `numpy.float`" in lead(raised(error, "mine/keras_model.py"))


NOT_SAVED = (
    "ValueError: Invalid filepath extension for saving. Please add either a `.keras` extension."
    " Received: filepath={}."
)
NOT_LOADED = (
    "ValueError: File format not supported: filepath={}. Keras 3 only supports V3 `.keras` files"
    " and legacy H5 format files (`.h5` extension)."
)
NO_WEIGHTS = "ValueError: The filename must end in `.weights.h5`. Received: filepath={}"


@pytest.mark.parametrize(
    "log",
    [
        *map(NOT_SAVED.format, ["x.kears", "a/x.keres", "x.kras", "x.kerass", "x.kera"]),
        NOT_LOADED.format("x.kears"),
        NO_WEIGHTS.format("x.wieghts.h5"),
    ],
)
def test_a_misspelt_ending_blames_no_version(log):
    found = tfrepro.diagnose(log)

    assert (found.lead, found.matches, found.facts) == (None, (), ())
    assert "misspelling" in found.hints[0]


@pytest.mark.parametrize("path", ["saved/model", "models/v1.2", "m.tf", "a.kears/model", "keras"])
def test_a_path_that_keras_2_saved_a_folder_to_is_a_matter_of_versions(path):
    assert "model.export" in lead(NOT_SAVED.format(path))
    assert "SavedModel" in lead(NOT_LOADED.format(path))


def test_a_legacy_optimizer_is_named_as_the_log_names_it_or_else_as_an_example():
    log = read("legacy-optimizer-2.20")

    assert "legacy.RMSprop` is present" in lead(log)
    assert "an example" not in lead(log)
    assert "an example" in lead(log.splitlines()[-1])


def test_whoever_imports_keras_preprocessing_decides_the_remedy():
    error = "ModuleNotFoundError: No module named 'keras_preprocessing'"

    assert "Import it from" in lead(error)
    for package in ("keras", "tensorflow", "faces"):
        said = lead(raised(error, f"{package}/preprocessing/__init__.py"))
        assert said.startswith(f"Your {package} imports")
        assert "pip install keras-preprocessing" in said


def test_a_fix_for_a_call_inside_a_library_names_the_library():
    error = "ValueError: Argument(s) not recognized: {'lr': 0.001}"
    in_keras = "keras/src/optimizers/adam.py"

    assert "inside faces" in lead(raised(error, "faces/model.py", in_keras))
    assert "The call is inside" not in lead(raised(error, in_keras))


def test_an_old_generated_file_is_laid_on_whoever_holds_it():
    error = "TypeError: Descriptors cannot be created directly."
    in_protobuf = "google/protobuf/descriptor.py"
    own = raised(error, "a_pb2.py", in_protobuf).replace("/v/site-packages/a_pb2", "/me/a_pb2")

    assert "Upgrade onnx." in lead(raised(error, "onnx/onnx_ml_pb2.py", in_protobuf))
    assert "installed google/api/a_pb2.py" in lead(raised(error, "google/api/a_pb2.py"))
    assert "Generate a_pb2.py again" in lead(own)


def test_a_keyword_that_only_warns_does_not_send_the_user_to_another_release():
    said = lead("UserWarning: Do not pass an `input_shape`/`input_dim` argument to a layer")

    assert "only a warning" in said


def test_where_rules_differ_by_what_the_code_needs_the_lead_gives_both_ways():
    action = lead("ValueError: Invalid filepath extension for saving. Please add either a `.keras`")
    assert "model.export" in action and ".keras file" in action


def test_a_harmless_log_line_stays_out_of_the_way_of_an_explained_error():
    harmless = "I cudart_stub.cc:32] Could not find cuda drivers on your machine, GPU will not be"
    frame = '  File "/env/lib/python3.11/site-packages/tensorflow/a.py", line 1, in <module>'
    log = f"{harmless}\nTraceback (most recent call last):\n{frame}\n{LOST_ENGINE}"
    found = tfrepro.diagnose(log)
    assert found.versions.python == "3.11" and not found.caveats
    shown = printed_from_json(found, text.show)
    assert shown.index("Line 4: ") < shown.index("Line 1: ")
    assert "libcudart" not in shown and "cuda-runtime-not-loaded" in shown
    assert "libcudart" in printed_from_json(tfrepro.diagnose(harmless), text.show)


def test_a_harmless_log_line_is_not_offered_as_the_cause_of_a_plain_mistake():
    harmless = "W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'; dlerror: x"
    found = tfrepro.diagnose(f"{harmless}\nKeyError: 'label'")
    shown = printed_from_json(found, text.show)
    assert shown.index("KeyError") < shown.index("Line 1: ")
    assert shown.count("Line 1: ") == 1 and "LD_LIBRARY_PATH" not in shown


def test_the_step_after_an_error_about_a_gpu_is_the_logged_lack_of_cuda():
    no_cuda = "I cudart_stub.cc:32] Could not find cuda drivers on your machine, GPU will not be"
    found = tfrepro.diagnose(f"{no_cuda}\nAssertionError: No GPU found")
    step = printed_from_json(found, text.show).splitlines()[-1]
    assert step.endswith("Read `tfrepro show cuda-runtime-not-loaded` first.")
