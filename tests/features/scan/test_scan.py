import json
import os
import tracemalloc
from pathlib import Path
from textwrap import dedent

import pytest
from ruamel.yaml import YAML

from tests.features.results import printed_from_json
from tests.support.sandbox import CHECKOUT
from tfrepro.errors import HarnessError, InputError
from tfrepro.features.scan import findings, function
from tfrepro.features.scan.text import show

TF = "import tensorflow as tf\n"


@pytest.fixture
def scan(tmp_path, monkeypatch, names):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TF_USE_LEGACY_KERAS", raising=False)
    # The real record, read once.
    monkeypatch.setattr(findings.Names, "of", lambda suite: names)

    def scan(code, tf="2.19", start=None, **others):
        for name, text in {"main": code, **others}.items():
            Path(f"{name}.py").write_text(dedent(text))
        return function.scan(".", tf=tf, from_tf=start)

    return scan


def marked(code):
    return [
        n for n, line in enumerate(dedent(code).split("\n"), start=1) if line.endswith("# gone")
    ]


# Each line that must be a finding on 2.19 is marked.
CODE = {
    "aliases": """
        import tensorflow.keras.backend as K
        from tensorflow import keras as k
        from keras.layers import (
            Dense,
            LocallyConnected1D,  # gone
        )
        layers = k.layers
        layers.experimental.preprocessing.Rescaling(2)  # gone
        K.function([], [])  # gone
        LocallyConnected1D(1, 1)
    """,
    "star": """
        from keras.layers import *
        from keras.models import *
        LocallyConnected1D(1, 1)  # gone
        Sequential([Dense(1), mine()])
    """,
    "keywords": """
        import tensorflow as tf
        tf.keras.optimizers.Adam(
            lr=0.1,  # gone
            clipnorm=1.0,
        )
        tf.keras.layers.LSTM(2, time_major=False)(x, initial_state=y)  # gone
        tf.keras.layers.Dense(2, name="a", **more)
    """,
    "only raises": """
        import tensorflow as tf
        isinstance(x, tf.keras.optimizers.legacy.Adam)
        tf.keras.optimizers.legacy.Adam(lr=1).minimize()  # gone
    """,
    "instances": """
        from tensorflow import keras
        def build():
            model = keras.Sequential()
            return model
        def train(given, typed: keras.Model):
            build().fit(x, workers=2)  # gone
            keras.models.load_model("a").predict_generator(x)  # gone
            typed.fit_generator(x)  # gone
            given.fit(x, workers=2)
            typed.my_own_attribute
    """,
    "subclasses": """
        from tensorflow import keras
        class Mine(keras.layers.Layer):
            def __init__(self):
                super().__init__(dynamic=True)  # gone
                self.inner = keras.Sequential()
            def call(self, x):
                self.inner.fit_generator(x)  # gone
                self.get_output_at(0)  # gone
                self.get_input_at(0)
            def get_input_at(self, index): ...
        Mine()(x).get_output_at(0)
    """,
    "shadowing": """
        import tensorflow as tf
        def f(tf):
            return tf.estimator, [keras.engine for keras in tf]
        g = lambda tf: tf.contrib
        tf.log = tf.math.log
        tf.log(2.0)
        tf.contrib  # gone
        tf = something_else()
        tf.contrib
    """,
    "try": """
        import contextlib
        try:
            from keras.engine import base_layer
            HAS_OLD = True
        except ImportError:
            from keras.src.layers import layer as base_layer
            HAS_OLD = False
        base_layer.Layer
        if HAS_OLD:
            import keras.utils.np_utils
        with contextlib.suppress(ImportError):
            import keras.engine
        try:
            import keras.engine  # gone
        except KeyError:
            pass
        try:
            import keras.engine  # gone
        except ImportError as error:
            raise SystemExit("install Keras") from error
    """,
    "version checks": """
        import tensorflow as tf
        OLD = tf.__version__ < "2"
        def is_new():
            return int(tf.version.VERSION[0]) > 1
        session = tf.Session() if OLD else None
        if not is_new():
            tf.contrib.slim
        hasattr(tf, "log") and tf.log(2.0)
        def early():
            if not OLD:
                return
            tf.Session()
        if conversion:
            tf.Session()  # gone
    """,
    "ordinary conditions": """
        import sys
        import tensorflow as tf
        if args.model_version == "v2":
            tf.estimator  # gone
        version = 2
        if version < 1 or sys.version_info < (3, 8) or numpy.__version__ < "2":
            tf.keras.optimizers.Adam(lr=1)  # gone
        if hasattr(args, "old") and getattr(args, "use_tf1", None):
            tf.Session()  # gone
        config = Config(tf_version=tf.__version__)
        if config.debug or {"tf": tf.__version__, "on": on}["on"]:
            tf.Session()  # gone
        if args.old or tf.__version__ < "2":
            tf.Session()  # gone
        def train(version):
            if not version:
                return
            tf.Session()  # gone
    """,
    "the branch that the target takes": """
        import importlib.metadata, inspect, keras, pytest
        import tensorflow as tf
        from packaging import version
        from tensorflow import __version__ as installed
        NEW = "2.16"
        if version.parse(tf.__version__) >= version.parse(NEW):
            tf.estimator  # gone
        else:
            tf.estimator
        major, minor, *_ = map(int, installed.split("."))
        tf.log if (major, minor) < (2, 16) else tf.math.log
        tf.log if major * 100 + minor == 219 else tf.math.log  # gone
        if tuple(int(part) for part in keras.__version__.split(".")[:2]) >= (3, 0):
            keras.engine  # gone
        if importlib.metadata.version("tensorflow").startswith("1."):
            tf.contrib
        elif version.Version(keras.version()).major == 3 and args.fast:
            tf.contrib  # gone
        if hasattr(tf, "function"):
            tf.Session()  # gone
        if "workers" in inspect.signature(keras.Model.fit).parameters:
            keras.Model().fit(workers=2)
        if getattr(tf, "contrib", None) is not None:
            tf.contrib.slim
        match tf.__version__[0]:
            case "1":
                tf.Session()
            case _:
                tf.Session()  # gone
        def at_least(wanted):
            return version.parse(tf.__version__) >= version.parse(wanted)
        tf.estimator if at_least("2.16") else tf.estimator.x  # gone
        if at_least("2.20"):
            tf.estimator
        @pytest.mark.skipif(major > 1, reason="")
        def test_old():
            tf.Session()
        @pytest.mark.skipif(major < 2, reason="")
        def test_new():
            if major < 2:
                return
            tf.Session()  # gone
    """,
    "handlers that are no check": """
        import logging, sys
        import tensorflow as tf
        try:
            tf.estimator  # gone
        except Exception:
            logging.exception("training failed")
            sys.exit(1)
        try:
            tf.estimator  # gone
        except AttributeError as error:
            print(error)
        try:
            tf.estimator  # gone
        except ImportError:
            pass
        try:
            result = train(tf.estimator)  # gone
        except Exception:
            result = None
        try:
            tf.keras.Sequential().fit(load(), workers=2)  # gone
        except ValueError:
            history = None
        try:
            def later():
                tf.estimator  # gone
        except AttributeError:
            pass
    """,
    "fallbacks": """
        import tensorflow as tf
        try:
            from keras.engine import Layer
        except ImportError:
            from keras.src.engine import Layer  # gone
        try:
            from keras.layers import Layer
        except ImportError:
            from keras.engine import Layer
        else:
            tf.Session()  # gone
        try:
            adam = tf.keras.optimizers.Adam(lr=1)
        except Exception:
            adam = tf.keras.optimizers.Adam(learning_rate=1)
        try:
            import tensorflow_addons
        except ImportError:
            tf.contrib  # gone
        try:
            y = tf.math.log(2.0)
        except AttributeError:
            y = tf.log(2.0)
        IS_NEW = False
        try:
            import keras.ops
            IS_NEW = True
        except ModuleNotFoundError:
            pass
        def f():
            if not IS_NEW:
                tf.estimator
            if IS_NEW:
                tf.estimator  # gone
    """,
    "conditions that cannot be worked out": """
        import os, re
        import tensorflow as tf
        if not os.path.exists("cache-" + tf.__version__):
            tf.estimator  # gone
        if re.match("2", tf.__version__) and args.fast:
            tf.estimator  # gone
        else:
            tf.estimator  # gone
        if float(tf.__version__) > 2:
            tf.estimator  # gone
        if is_below(tf.__version__, "2") and tf.__version__ < "2":
            tf.estimator
        def is_release(prefix):
            if tf.__version__.startswith(prefix):
                return True
            return False
        tf.contrib if is_release("1.") else None
        tf.contrib if is_release(args.prefix) else None  # gone
    """,
    "a caught import that leaves no name": """
        try:
            from tensorflow import function, estimator, constant
        except ImportError:
            ok = False
        else:
            ok = True
        estimator.Estimator()  # gone
        function(f)
        constant(1)  # gone
        if ok:
            estimator.Estimator()
        if "estimator" in globals():
            estimator.Estimator()
        if estimator:  # gone
            pass
        try:
            estimator
        except NameError:
            pass
        def f(estimator):
            estimator.train()
    """,
    "a caught import that leaves None": """
        import tensorflow as tf
        slim = HAS_SLIM = None
        try:
            slim = tf.contrib.slim
            HAS_SLIM = True
        except AttributeError:
            pass
        try:
            from tensorflow import estimator
        except ImportError:
            estimator = None
        estimator.Estimator()  # gone
        class Mine(slim.Base): ...  # gone
        HAS_SLIM and slim.conv2d
        estimator and estimator.Estimator()
        if hasattr(estimator, "Estimator"):
            estimator.Estimator()
        def unchecked():
            return estimator.Estimator()  # gone
        def checked():
            if estimator is None:
                return
            estimator.Estimator()
        if not slim:
            import tf_slim as slim
        slim.conv2d
    """,
    "a caught import with a fallback": """
        try:
            from keras.wrappers.scikit_learn import KerasClassifier
        except ImportError:
            from scikeras.wrappers import KerasClassifier
        KerasClassifier()
        try:
            from keras.engine import Layer
        except ImportError:
            try:
                from keras.layers import Layer
            except ImportError:
                Layer = None
        Layer()
    """,
    "lambdas": """
        import tensorflow as tf
        try:
            f = lambda: tf.estimator.Estimator  # gone
            g = lambda default=tf.estimator: default
        except AttributeError:
            f = None
        if tf.__version__ < "2":
            f = lambda: tf.contrib
    """,
    "a format that the path does not have": """
        from tensorflow import keras
        model = keras.Sequential()
        name = "model.h5"
        model.save("folder", save_format="tf")  # gone
        model.save(anywhere, save_format="tf")  # gone
        model.save(f"{folder}/model.keras", save_format="keras")
        model.save(name, save_format="h5")
    """,
    "f-strings of Python 3.12": """
        import tensorflow as tf
        print(f"{row["a"]} {{tf.log}} \\N{BULLET}" 'tf.log')
        print(f"{row["a"]!r:>{tf.log(2)}}")  # gone
        text = f"{", ".join([
            tf.contrib,  # gone
        ])=}"
        tf.estimator  # gone
    """,
    "annotations": """
        from __future__ import annotations
        import tensorflow as tf
        def f(a: tf.estimator.Estimator, b=tf.estimator.ModeKeys):  # gone
            c: tf.estimator.Estimator = a
    """,
    "text": """
        import tensorflow as tf  # tf.contrib
        "tf.contrib", tf.float32.as_numpy_dtype(1), tf.__version__.split(".")
    """,
}


@pytest.mark.parametrize("case", CODE)
def test_just_the_marked_lines_are_findings(scan, case):
    found = scan(CODE[case])
    assert [finding.line for finding in found.findings] == marked(CODE[case])
    assert found.not_measured == ()


def test_a_version_check_is_worked_out_for_each_release(scan):
    code = TF + "if tf.__version__.startswith('2.16'):\n    tf.estimator"
    found = scan(code, tf="2.15-2.17")
    assert [each.tf for each in found.findings] == ["2.16.2"]
    assert [
        (each.line, tuple(each.tf), each.reason, each.check_line) for each in found.left_out
    ] == [(3, ("2.17.1",), "not-run", 2)]


def test_the_command_says_where_it_left_code_out(real):
    real.write("a.py", TF + "if tf.__version__ < '2':\n    tf.Session()")
    result = real("scan", "a.py", "--tf", "2.19")
    assert result.status == 0
    assert "left out a.py:3: `tensorflow.Session`" in result.stdout
    assert "line 2 keeps it from running there" in result.stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("old.py", "print 'a'"),
        ("a.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": "%%time\nprint 1"}]})),
    ],
)
def test_no_release_is_clear_if_some_code_was_not_read(real, name, text):
    real.write("clean.py", TF)
    real.write(name, text)
    result = real("scan", ".", "--tf", "2.19", "--json")
    assert (result.status, result.json["clear"], len(result.json["skipped"])) == (2, [], 1)
    assert "For newer syntax" in result.json["notices"][0]


def test_the_install_line_is_for_the_release_and_leaves_its_wheel_alone(scan):
    found = scan(TF + "tf.keras.layers.LocallyConnected1D")
    assert found.findings[0].untried == ("tf_keras.layers.LocallyConnected1D",)
    assert 'pip install --no-deps "tf-keras==2.19.*"' in " ".join(found.notices)


def test_a_linked_folder_is_read_once(scan, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    (elsewhere / "a.py").write_text(TF + "tf.log")
    (elsewhere / "loop").symlink_to(elsewhere)
    Path("linked").symlink_to(elsewhere)
    assert [each.file for each in scan(TF).findings] == ["linked/a.py"]


@pytest.mark.not_quick
@pytest.mark.slow
def test_syntax_trees_are_let_go_as_the_files_are_read(scan):
    body = "def f(x):\n" + "    x = g(x, x) + h(x.y)\n" * 200

    def peak(files):
        modules = {f"m{number}": body for number in range(files)}
        imports = "".join(f"from {name} import f\n" for name in modules)
        tracemalloc.start()
        try:
            scan(TF, a=imports, **modules)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(2) * 3 > peak(20)


@pytest.mark.not_quick
def test_a_use_that_repeats_another_takes_almost_no_memory(scan):
    body = TF + "tf.keras.layers.Dense(2, activation='relu')\n" * 200

    def peak(files):
        tracemalloc.start()
        try:
            scan(TF, **{f"m{number}": body for number in range(files)})
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # The first scan fills the survey's caches.
    peak(1)
    few, many = peak(2), peak(22)
    assert (many - few) / (20 * 200) < 100


def test_the_function_prints_nothing_and_its_json_has_all_that_the_text_says(scan, real, capsys):
    code = TF + "tf.estimator\ntf.keras.layers.LeakyReLU(alpha=1)\nhasattr(tf, 'log') and tf.log"
    result = scan(code, tf="2.15-2.17")
    assert capsys.readouterr().out == ""
    real.write("main.py", code)
    command = real("scan", "main.py", "--tf", "2.15-2.17")
    assert printed_from_json(result, show).split() == command.stdout.split()
    assert result.exit_status == command.status == 1


def test_running_out_of_memory_does_not_look_like_findings(monkeypatch):
    def exhaust(*arguments, **keywords):
        raise MemoryError

    monkeypatch.setattr(findings, "scan", exhaust)
    with pytest.raises(HarnessError, match="ran out of memory"):
        function.scan(".", tf="2.19")


def test_imports_between_the_projects_files_are_followed(scan):
    found = scan(
        "from common import *\nimport common\nK.sum\ncommon.K.sum\ntf.log",
        common=TF + "from keras import backend as K",
    )
    assert [(each.file, each.line) for each in found.findings] == [
        ("main.py", n) for n in (3, 4, 5)
    ]


def test_from_leaves_out_what_was_broken_before(scan):
    code = TF + "tf.contrib\ntf.estimator.Estimator\ntf.keras.layers.Dens"
    assert len(scan(code).findings) == 3
    assert [each.name for each in scan(code, start="2.12").findings] == [
        "tensorflow.estimator.Estimator"
    ]


def test_several_releases_give_the_range_that_works(scan):
    found = scan(TF + "tf.estimator\ntf.keras.utils.FeatureSpace", tf="2.10-2.17")
    assert found.clear == {"2.12.1", "2.13.1", "2.14.1", "2.15.1"}
    assert [each.tf for each in found.findings] == ["2.16.2", "2.17.1", "2.10.1", "2.11.1"]


def test_a_warning_is_not_a_finding(scan):
    found = scan(TF + "tf.keras.layers.LeakyReLU(alpha=0.1)")
    assert not found.findings and "negative_slope" in found.warnings[0].message


def test_from_keeps_a_warning_whose_words_have_changed(scan):
    code = TF + "tf.keras.optimizers.Adam(lr=0.1)"
    assert len(scan(code, tf="2.15", start="2.10").warnings) == 1
    assert not scan(code, tf="2.15", start="2.13").warnings


def test_it_is_an_error_if_nothing_could_be_read(scan):
    with pytest.raises(InputError, match=r"nothing could be read: main\.py:1"):
        scan("print 'a'")


def test_tf_use_legacy_keras_counts_for_the_files_that_run_with_it(scan):
    use = TF + "tf.keras.layers.LocallyConnected1D\n"
    setting = "import os\nos.environ['TF_USE_LEGACY_KERAS'] = '1'\nimport near\n"
    found = scan(setting + use + "tf.estimator", near=use, far=use)
    assert [(each.file, each.line) for each in found.findings] == [("far.py", 2), ("main.py", 6)]


SET = "os.environ['TF_USE_LEGACY_KERAS'] = '1'\n"
RESET = SET.replace("'1'", "'0'")


@pytest.mark.parametrize(
    ("code", "counts"),
    [
        (SET + TF, True),
        (TF + SET, True),
        (RESET + SET + TF, True),
        (SET + TF + "import tensorflow.keras.layers", True),
        (TF + "if tf.__version__ >= '2.16':\n    " + SET, True),
        ("os.environ.setdefault('TF_USE_LEGACY_KERAS', 'True')\n" + TF, True),
        ("os.environ.update(TF_USE_LEGACY_KERAS='true')\n" + TF, True),
        ("import settings\n" + TF, True),
        (TF + "tf.keras.layers\n" + SET, False),
        (TF + "tf.optimizers.Adam\n" + SET, False),
        (TF + "from tensorflow.keras import layers\n" + SET, False),
        (TF + SET + "import tensorflow.keras.layers", False),
        (TF + "import model\n" + SET, False),
        (TF + "def never():\n    " + SET, False),
        (TF + "if args.old:\n    " + SET, False),
        (TF + "if args.old:\n    import settings", False),
        (SET + RESET + TF, False),
        (SET + "del os.environ['TF_USE_LEGACY_KERAS']\n" + TF, False),
        (SET.replace("'1'", "'TRUE'") + TF, False),
        (SET.replace("os.environ", "options") + TF, False),
    ],
)
def test_tf_use_legacy_keras_counts_only_if_tensorflow_surely_sees_it(scan, code, counts):
    code = f"import os\n{code}\ntf.keras.layers.LocallyConnected1D"
    found = scan(code, settings="import os\n" + SET, model=TF + "tf.keras.Model")
    assert found.exit_status == (0 if counts else 1)


def test_a_failed_import_is_followed_into_other_files(scan):
    compat = "try:\n    from tensorflow import estimator\nexcept ImportError:\n    estimator = None"
    code = """
        import compat
        from compat import estimator
        estimator.Estimator  # gone
        compat.estimator.Estimator  # gone
        if compat.estimator is not None:
            estimator.Estimator
    """
    found = scan(code, tf="2.15,2.19", compat=compat)
    assert [each.line for each in found.findings] == marked(code)
    assert found.clear == {"2.15.1"}


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ("%%memit\ntf.estimator", 1),
        ("# title\n%%memit -r 2\n%%time\ntf.estimator", 1),
        ("%%script python3\ntf.estimator", 1),
        ("%%memit\ntf.constant(1)", 0),
        ("%%cython\ncdef int n = 1", 2),
        ("%%bash\ntf.estimator", 0),
        ("%%writefile notes.txt\nnot Python at all", 0),
        ("%env TF_USE_LEGACY_KERAS=1\ntf.keras.layers.LocallyConnected1D", 0),
        ("!export TF_USE_LEGACY_KERAS=1\ntf.keras.layers.LocallyConnected1D", 1),
    ],
)
def test_a_magic_is_read_or_reported_unless_it_holds_another_language(scan, cell, status):
    cells = [{"cell_type": "code", "source": source} for source in (TF, cell)]
    Path("a.ipynb").write_text(json.dumps({"cells": cells}))
    assert scan("").exit_status == status


def test_the_command_reads_notebooks_and_names_what_it_skips(real):
    cells = ["!pip install x\nimport tensorflow as tf", "print 1", "\n%%time\n\ntf.log(2.0)"]
    notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    real.write("a b.IPYNB", json.dumps(notebook))
    real.write("old.py", "print 'a'")
    real.write("deep.py", TF + "x = " + "+".join(["1"] * 900) + "\ntf.Session")
    real.write("windows.py", f"{TF}tf.Session\n".replace("\n", "\r\n").encode("utf-16"))
    real.write("env/pyvenv.cfg", "")
    real.write("env/theirs.py", TF + "tf.log")
    before = real.snapshot()
    result = real("scan", ".", "--tf", "2.19")
    assert result.status == 1 and real.snapshot() == before
    places = [line.partition(": ")[0] for line in result.stdout.split("\n\n")[0].split("\n")]
    assert places == [
        "a b.IPYNB:cell 3:4",
        "deep.py:3",
        "windows.py:2",
        "skipped a b.IPYNB:cell 2:1",
        "skipped old.py:1",
        "skipped deep.py:2",
    ]
    assert "use `tensorflow.math.log`" in result.stdout and "Next: " in result.stdout


def test_the_hook_passes_clean_code(real):
    (hook,) = YAML(typ="safe").load(CHECKOUT / ".pre-commit-hooks.yaml")
    real.write("a.py", TF + "tf.constant(1)")
    result = real(*hook["entry"].split()[1:], *hook["args"], "a.py")
    assert result.status == 0 and "No findings among 2 uses" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["nowhere", "--tf", "2.19"], "no such file"),
        (["--tf", "2.19"], "no path is named"),
        (["repros", "--tf", "2.19"], "no Python file"),
        ([os.curdir, "--tf", "nightly"], "not surveyed"),
    ],
)
def test_bad_input_gets_one_line(real, arguments, advice):
    result = real("scan", *arguments)
    assert (result.status, result.stderr.count("\n")) == (2, 1)
    assert advice in result.stderr
