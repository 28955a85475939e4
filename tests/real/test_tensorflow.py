"""End to end on real TensorFlow releases."""

import shutil
import subprocess

import pytest

from tests.support.sandbox import BOOM, CHECKOUT
from tfrepro.environments import installer
from tfrepro.environments.locks.store import Locks
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.suite import Suite

pytestmark = pytest.mark.tensorflow
EMPTY_DATASET = CHECKOUT / "repros/keras2/empty_dataset_empty_logs.py"


def test_a_real_bug_is_seen_before_its_fix_and_not_after(real):
    shutil.copy(EMPTY_DATASET, real.root / "repros")
    result = real.run("--tf", "2.7,2.15")
    assert (result.verdicts, result.status) == (["fail", "pass"], 0)
    remedies = result.cells[0]["workarounds"]
    assert remedies == {"workaround_supply_records": "pass", "workaround_run_eagerly": "fail"}
    assert real.recorded("2.7.4").popitem()[1]["excerpt"].startswith('  File "keras/')


def test_the_checks_can_fail(real):
    """A typo is `other` though its line has the pattern; a C++ log is `fail` though it exits 0."""
    real.add("a_typo", "tf.function(lambda: tf.cnstant('boom'))()", "title = 't'\nmatch = 'boom'")
    logged = "tf.raw_ops.Print(input=1, data=[], message='only in the log')"
    real.add("b_log_only", logged, "title = 't'\noutput = 'only in the log'")
    assert real.run("--tf", "2.15").verdicts == ["other", "fail"]


def test_forked_trials_do_not_share_random_state(real, tmp_path):
    draws = "numpy.random.rand(), float(tf.random.uniform([])), tf.initializers.HeNormal()([1])"
    body = f"import numpy\nprint({draws}, sep='|', file=open({str(tmp_path / 'draws')!r}, 'a'))"
    real.add("draws", body, f"{BOOM}\ntrials = 3")
    (cell,) = real.run("--tf", "2.15").cells
    assert (cell["verdict"], cell["forked"]) == ("pass", True)
    rows = [line.split("|") for line in (tmp_path / "draws").read_text().splitlines()]
    assert [len(set(column)) for column in zip(*rows, strict=True)] == [3, 3, 3]


def test_a_repro_runs_under_plain_python(real):
    real.add("anything", "pass")
    real.run("--tf", "2.7")
    suite = Suite.find(real.root)
    lock = Locks(suite).get(EnvironmentSpec.plain(suite.matrix.release("2.7.4")))
    folder = installer.folder_for(lock)
    done = subprocess.run([f"{folder}/bin/python", EMPTY_DATASET], capture_output=True, text=True)
    assert (done.returncode, "Empty logs" in done.stderr) == (1, True)


@pytest.mark.slow
def test_bisect_blames_the_tuner_for_what_looks_like_a_change_in_tensorflow(real):
    source = """
    import keras_tuner
    assert keras_tuner.__version__ != "1.1.2"
    """
    result = real("bisect", real.write("mine.py", source), "--tf", "2.7.3,2.7", "--json")
    (change,) = result.json["changes"]
    assert (change["kind"], change["before"], change["after"]) == ("fixed", "2.7.3", "2.7.4")
    cause = change["cause"]
    assert (cause["package"], cause["before"], cause["after"]) == ("keras-tuner", "1.1.2", "1.1.3")
