"""A report ends with the next step that fits what it found."""

import pytest


def last_line(text):
    return text.splitlines()[-1]


@pytest.mark.parametrize(
    ("code", "step"),
    [
        ("tf.keras.Model().fit(workers=2)", "`tfrepro upgrade --tf 2.19 --from 2.15`"),
        ("tf.estimator.Estimator", "edit these lines, and scan again"),
        ("tf.constant(1)", "`tfrepro test --tf 2.19 --baseline 2.15`"),
    ],
)
def test_scan(real, code, step):
    real.write("mine.py", f"import tensorflow as tf\n{code}\n")
    assert step in last_line(real("scan", "mine.py", "--from", "2.15", "--tf", "2.19").stdout)


def test_scan_of_code_that_is_partly_unreadable(real):
    real.write("code/good.py", "import tensorflow as tf\n")
    real.write("code/bad.py", "print 'Python 2'\n")
    assert "fix what was skipped" in last_line(real("scan", "code", "--tf", "2.19").stdout)


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("Model.fit(workers)", "`tfrepro upgrade "),
        ("tf.estimator", "`tfrepro scan "),
        ("tf.constantt", "check the spelling"),
    ],
)
def test_api(real, name, step):
    assert step in last_line(real("api", name).stdout)


def test_list_and_show_keep_the_step_out_of_a_pipe(tfrepro):
    tfrepro.add("a_bug", "raise ValueError('boom')")
    listed, shown = tfrepro("list"), tfrepro("show", "a-bug")
    assert "`tfrepro show ID`" in last_line(listed.stderr)
    assert "`tfrepro run a-bug " in last_line(shown.stderr)
    assert "Next:" not in listed.stdout + shown.stdout


MINOR = "import tensorflow as tf\nminor = int(tf.__version__.split('.')[1])\n"


@pytest.mark.parametrize(
    ("code", "step"),
    [
        ("assert minor < 9", "`tfrepro bisect` the same script and flags, with `--tf 2.8.1,2.9.4`"),
        ("assert minor < 0", "`tfrepro repair SCRIPT` looks for versions"),
        ("import absent", "supply what the details name"),
        ("print(minor)", "`--compare output` checks that"),
    ],
)
def test_a_run_of_a_script_ends_with_the_step_that_fits_its_verdicts(tfrepro, code, step):
    tfrepro.write("mine.py", MINOR + code)
    assert step in last_line(tfrepro("run", "mine.py", "--tf", "2.8,2.9").stdout)


def test_a_run_of_repros_ends_with_the_one_that_failed(tfrepro):
    tfrepro.add("fine", "pass")
    tfrepro.add("goes_boom", "raise ValueError('boom')")
    shown = tfrepro("run", "--tf", "2.8").stdout
    assert last_line(shown).startswith("Next: `tfrepro show goes-boom` explains")


@pytest.mark.parametrize(
    ("code", "step"),
    [
        ("assert minor < 9", "Next: read the report"),
        ("pass\n" * 30 + "assert minor < 9", "Next: `tfrepro reduce SCRIPT --bad 2.9."),
        ("assert minor >= 9", "on which it passes"),
        ("pass", "Next: try more releases"),
    ],
    ids=["short", "long", "fixed", "never fails"],
)
def test_the_step_after_a_bisection_is_not_in_its_report(tfrepro, code, step):
    tfrepro.write("mine.py", MINOR + code)
    result = tfrepro("bisect", "mine.py", "--tf", "2.8,2.9")
    assert step in last_line(result.stderr)
    assert "Next:" not in result.stdout


@pytest.mark.parametrize(
    ("log", "step"),
    [
        (
            "ValueError: Unrecognized data type: x=[10.0] (of type <class 'list'>)",
            "Next: make that edit. `tfrepro upgrade ",
        ),
        ("KeyError: 'age'", "Next: if this code ran with other versions, `tfrepro repair "),
        ("Epoch 1/3", "Next: give it the whole traceback."),
    ],
)
def test_a_diagnosis_ends_with_the_step_that_fits_its_answer(real, log, step):
    assert last_line(real("diagnose", stdin=log).stdout).startswith(step)


def test_a_set_of_requirements_says_how_to_install_it_and_a_refusal_names_another_release(real):
    assert last_line(real("stack", "2.15").stderr).startswith("Next: save this")
    refused = real("stack", "2.16", "--with", "tensorflow-addons")
    assert last_line(refused.stderr) == "Next: run the same command for 2.15."


def test_the_doctor_ends_with_the_run_that_it_has_checked(tfrepro):
    shown = tfrepro("doctor", "--tf", "2.8").stdout
    assert last_line(shown).startswith("Next: `tfrepro run --tf 2.8` runs")
