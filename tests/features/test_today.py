"""Naming the Keras behind a verdict, saying what pip gives today, and `--today`."""

import threading
from dataclasses import replace
from datetime import date

import pytest

from tests.support.index import TENSORFLOW
from tests.support.sandbox import wait_until
from tfrepro.environments.locks.store import Locks
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.suite import Suite
from tfrepro.running import keras_used, keras_words
from tfrepro.running.keras_used import KerasUsed

NEEDS_THE_OLD_KERAS = "import keras, tensorflow\nassert keras.__version__ == '3.4.1'"
PIP_TODAY = "Today pip would install Keras 3.9.0 with 2.16"


@pytest.fixture
def user(cold, index):
    """A project whose one release came with Keras 3.4.1, and allows the later 3.9.0."""
    source = TENSORFLOW.format(version="2.16.2")
    for name in ("tensorflow", "tensorflow-cpu"):
        index.add(name, "2.16.2", "2024-06-28", "tensorflow", source, ["keras>=3"])
    index.add("keras", "3.4.1", "2024-06-26")
    index.add("keras", "3.9.0", "2025-03-04")
    matrix = (cold.root / "matrix.yaml").read_text()
    python = matrix.partition("python: ")[2].partition(",")[0]
    entry = f"{{tf: 2.16.2, python: {python}, cutoff: 2024-07-05}}"
    cold.write("matrix.yaml", f"releases:\n  - {entry}\n")
    cold.write("mine.py", NEEDS_THE_OLD_KERAS)
    return cold


def ran_with(user, *arguments):
    return user.run("mine.py", *arguments).cells[0]["ran_with"]


def learn_todays_keras(user):
    """A run does not wait long for the answer, so a slow machine may need several."""
    wait_until(lambda: ran_with(user)["keras_today"])


def test_a_verdict_names_its_keras_and_the_one_that_pip_gives_today(user):
    learn_todays_keras(user)

    assert ran_with(user) == {"keras": "3.4.1", "tf_keras": None, "keras_today": "3.9.0"}
    shown = user("run", "mine.py").stdout
    assert f"Ran with Keras 3.4.1 on 2.16.\n{PIP_TODAY}; --today runs that." in shown
    assert "Ran with Keras 3.4.1 on 2.16.2." in user("bisect", "mine.py").stdout


def test_the_index_is_asked_once_a_day_and_an_older_answer_is_not_repeated(user, index):
    learn_todays_keras(user)
    index.interfere = lambda path: 503
    index.requests.clear()

    assert ran_with(user)["keras_today"] == "3.9.0"
    assert index.requests == []

    (answer,) = user.cache.glob("plain-installs/*.txt")
    answer.write_text("2025-01-01 3.8.0")
    result = user.run("mine.py")
    assert (result.status, result.verdicts) == (0, ["pass"])
    assert result.cells[0]["ran_with"] == {"keras": "3.4.1", "tf_keras": None, "keras_today": None}


def test_an_index_that_never_answers_does_not_hold_up_a_run(user, index):
    learn_todays_keras(user)
    next(user.cache.glob("plain-installs/*.txt")).unlink()
    released = threading.Event()
    index.interfere = lambda path: released.wait() and None
    try:
        assert ran_with(user)["keras_today"] is None
    finally:
        released.set()


def test_a_user_who_pins_keras_is_not_told_of_another(user):
    learn_todays_keras(user)
    assert ran_with(user, "--with", "keras==3.4.1")["keras_today"] is None


def test_today_runs_what_pip_gives_and_leaves_the_usual_run_as_it_was(user):
    result = user.run("mine.py", "--today")

    assert (result.verdicts, result.json["today"]) == (["fail"], True)
    assert result.cells[0]["ran_with"] == {"keras": "3.9.0", "tf_keras": None, "keras_today": None}
    assert user.run("mine.py").verdicts == ["pass"]


def test_today_neither_records_a_repro_nor_compares_it_with_the_record(user):
    user.add("boom", "import keras\nif keras.__version__ == '3.9.0': raise ValueError('boom')")
    assert user.run("boom").verdicts == ["pass"]
    before = user.snapshot()

    result = user.run("boom", "--today")

    assert (result.status, result.verdicts, result.cells[0]["compared"]) == (0, ["fail"], "no")
    assert user.snapshot() == before


def test_a_resolution_for_today_serves_that_day_alone(user, index, monkeypatch):
    for name, value in user.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("PIP_FIND_LINKS", raising=False)
    index.headers["Cache-Control"] = "max-age=1000000"
    suite = Suite(user.root)

    def keras_on(day):
        spec = replace(EnvironmentSpec.plain(suite.matrix.releases[0]), day=day)
        return Locks(suite).get(spec).versions["keras"]

    assert keras_on(date(2025, 4, 1)) == "3.9.0"
    index.add("keras", "3.10.0", "2025-04-02")
    assert keras_on(date(2025, 4, 1)) == "3.9.0"
    assert keras_on(date(2025, 4, 2)) == "3.10.0"


def test_a_projects_reports_name_the_keras_and_today_runs_the_other(user, index):
    index.add_installed("pytest")
    user.write(
        "test_it.py", "import keras\ndef test_it():\n    assert keras.__version__ == '3.4.1'"
    )
    learn_todays_keras(user)

    shown = user("test", "--markdown", "report.md").stdout
    today = user("test", "--today", "--json")

    for report in (shown, (user.root / "report.md").read_text()):
        assert "Ran with Keras 3.4.1 on 2.16.2." in report
        assert PIP_TODAY in report
    assert (today.status, today.verdicts) == (1, ["fail"])
    assert today.json["releases"][0]["ran_with"]["keras"] == "3.9.0"


def test_today_is_refused_where_nothing_is_resolved(user):
    assert user("run", "mine.py", "--today", "--python", "/usr/bin/python3").status == 2
    assert user("models", "--today").status == 2


BOTH = {"keras": "3.4.1", "tf-keras": "2.16.0"}


@pytest.mark.parametrize(
    ("tf", "packages", "variables", "expected"),
    [
        ("2.16.2", BOTH, {}, KerasUsed("3.4.1")),
        ("2.16.2", BOTH, {"TF_USE_LEGACY_KERAS": "1"}, KerasUsed(None, "2.16.0")),
        ("2.12.1", {"keras": "2.12.0"}, {"TF_USE_LEGACY_KERAS": "1"}, KerasUsed("2.12.0")),
        ("2.23.0.dev20261231", {"keras-nightly": "3.17.0.dev1"}, {}, KerasUsed("3.17.0.dev1")),
        ("1.15.5", {"keras-applications": "1.0.8"}, {}, None),
    ],
)
def test_the_keras_in_use_follows_the_packages_and_variables(tf, packages, variables, expected):
    assert keras_used.installed(tf, packages, variables) == expected


def test_both_are_named_for_code_that_may_choose_tf_keras_itself():
    code = {"train.py": b"os.environ['TF_USE_LEGACY_KERAS'] = '1'"}
    used = keras_used.installed("2.16.2", BOTH, {}, may_switch=keras_used.mentions_tf_keras(code))

    assert keras_words.name(used) == "Keras 3.4.1 or tf-keras 2.16.0"
