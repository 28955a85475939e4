"""`tfrepro upgrade`, from real TensorFlow 2.15 to 2.19."""

import shutil
from pathlib import Path

import pytest

from tfrepro.worker import confining

pytestmark = pytest.mark.tensorflow

PROJECTS = Path(__file__).with_name("projects")


def upgraded(real, project, *flags):
    shutil.copytree(PROJECTS / project, real.root, dirs_exist_ok=True)
    (real.root / "requirements.txt").write_text("tensorflow==2.15.1\n")
    return real("upgrade", "--tf", "2.19", "--json", *flags)


@pytest.mark.slow
def test_a_long_unseeded_training_is_rewritten_and_proved(real):
    result = upgraded(real, "trained", "--write")
    assert result.status == 0, result.stdout
    assert {each["rule"] for each in result.json["edits"]} == {
        "subclass-training",
        "fit-workers",
        "weights-suffix",
    }
    (check,) = result.json["checks"]
    assert (check["check"], check["verdict"]) == ("train.py", "same")
    assert "first updates" in check["detail"]
    assert not list(real.root.glob("*.h5"))
    assert (real.root / "requirements.txt").read_text() == "tensorflow==2.19.1\nkeras==3.11.2\n"


@pytest.mark.slow
def test_changes_that_no_rule_mends_are_found_and_tf_keras_is_offered(real, tmp_path):
    (model := tmp_path / "real.h5").write_text("trained for a week")
    result = upgraded(real, "unsound", "--env", f"REAL_MODEL={model}")
    checks = {each["check"]: each for each in result.json["checks"]}
    assert result.status == 1
    assert checks["penalty.py"]["verdict"] == "differs"
    assert "the first layer that differs is gate" in checks["activation.py"]["detail"]
    assert checks["loop.py"]["verdict"] == "same"
    assert [each["has_run"] for each in result.json["edits"]] == [False]
    assert ("penalty.py", 8) in [(each["file"], each["line"]) for each in result.json["left"]]
    on_tf_keras = {each["check"]: each["verdict"] for each in result.json["tf_keras"]["checks"]}
    assert (on_tf_keras["penalty.py"], on_tf_keras["activation.py"]) == ("same", "same")
    if confining.is_available():
        assert checks["outside.py"]["verdict"] == "not run"
        assert model.read_text() == "trained for a week"
