"""A session, used as the commands use it."""

import threading

import pytest

from tests.support.index import UNHEALTHY
from tests.support.sandbox import wait_until
from tfrepro.execution.health import Unhealthy
from tfrepro.execution.session import Session
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.worker.protocol import Command, Ending, Script, Trial

DATA = bytes(range(256)) * 20_000
ROUND_TRIP = (Ending.FINISHED, "2.8.1\n", {"out/größe.bin": DATA, "empty/made.txt": b""})


def spec(suite, tf="2.8.1"):
    return EnvironmentSpec.plain(suite.matrix.release(tf))


def round_trip(suite, backend):
    steps = b"""#!/bin/sh
    python -c 'import tensorflow; print(tensorflow.__version__)'
    mkdir out && cp in/data.bin out/gr\xc3\xb6\xc3\x9fe.bin && touch empty/made.txt unwanted.txt
    """
    files = {"steps.sh": steps, "in/data.bin": DATA, "empty/": b""}
    collect = ["out", "*/*.txt", "absent"]
    trial = Trial(Command(["./steps.sh"]), files, collect, modes={"steps.sh": 0o755})
    with Session(suite, backend) as session, session.environment(spec(suite)) as environment:
        seen = environment.run(trial)
    return seen.ending, seen.output, seen.files


def test_a_command_gets_its_files_and_gives_back_those_asked_for(suite):
    assert round_trip(suite, "local") == ROUND_TRIP


def test_a_worker_stays_warm_and_no_trial_sees_the_one_before(suite):
    source = "import os, tensorflow as tf; open('x', 'x'); print(tf.IMPORTED_BY, os.getenv('A'))"
    trials = [Trial(Script("a.py", source), env=env, fork=True) for env in ({"A": "1"}, {}, {})]
    with Session(suite) as session, session.environment(spec(suite)) as environment:
        first, second, third = (environment.run(trial).output.split() for trial in trials)
    assert (first[1], second[1]) == ("1", "None")
    assert second == third


def test_no_trial_counts_in_an_environment_that_does_not_work(suite):
    with (
        Session(suite) as session,
        session.environment(spec(suite, UNHEALTHY)) as environment,
        pytest.raises(Unhealthy, match="this release is broken"),
    ):
        environment.run(Trial(Command(["true"])))


def test_an_error_stops_the_sessions_other_trials_and_not_another_sessions(suite, tmp_path):
    def wait(session, name):
        script = f"touch {tmp_path}/{name}; until [ -e {tmp_path}/go ]; do sleep 0.05; done"
        with session.environment(spec(suite)) as environment:
            endings[name] = environment.run(Trial(Command(["sh", "-c", script]))).ending

    def work(name):
        if name == "ours":
            wait(ours, name)
        wait_until(lambda: (tmp_path / "ours").exists() and (tmp_path / "theirs").exists())
        raise KeyError

    endings, ours, theirs = {}, Session(suite, jobs=2), Session(suite)
    other = threading.Thread(target=theirs.map, args=(lambda name: wait(theirs, name), ["theirs"]))
    other.start()
    with ours, pytest.raises(KeyError):
        ours.map(work, ["raises", "ours"])
    (tmp_path / "go").touch()
    other.join()
    assert endings == {"theirs": Ending.FINISHED}
