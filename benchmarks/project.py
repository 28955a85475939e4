"""`tfrepro test` on a small project, against nox with pip, and against plain pytest."""

import json
import os
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measures import TFREPRO, Row, seconds
from benchmarks.runner import NOX, SUITE
from tfrepro import cache
from tfrepro.environments import installer, interpreters, inventory
from tfrepro.environments.locks.format import Lock
from tfrepro.environments.releases import find_releases

# Two on which a plain `pip install` still works.
RELEASES = "2.15,2.19"
TURNS = 2
FILES = {
    "pyproject.toml": """\
[project]
name = "bench"
version = "1"
dependencies = ["tensorflow"]
optional-dependencies = {test = ["pytest"]}
""",
    "src/bench/__init__.py": """\
import tensorflow as tf

def model(units):
    layers = [tf.keras.Input((8, 4)), tf.keras.layers.LSTM(units), tf.keras.layers.Dense(1)]
    return tf.keras.Sequential(layers)
""",
    "tests/test_model.py": """\
import numpy as np
import pytest
from bench import model

@pytest.mark.parametrize("units", range(1, 31))
def test_it_learns(units):
    net = model(units)
    net.compile("sgd", "mse")
    losses = net.fit(np.ones((8, 8, 4)), np.full((8, 1), 5.0), epochs=5, verbose=0).history["loss"]
    assert losses[-1] < losses[0]
""",
}


def rows() -> Iterator[Row]:
    with TemporaryDirectory(dir=cache.folder()) as folder:
        project = Path(folder, "bench")
        for name, text in FILES.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text)
        env = {**os.environ, "TFREPRO_CACHE": f"{folder}/{cache.NAME}"}
        yield _cold(project, env)
        yield _warm(project, env)


def _cold(project: Path, env: dict[str, str]) -> Row:
    ours, theirs = seconds([*TFREPRO, "test", "--tf", RELEASES], project, env), 0.0
    for release in find_releases(SUITE, RELEASES):
        # The baseline is given its interpreter; tfrepro has to fetch its own.
        python = interpreters.executable(SUITE.matrix.exact_python(release.python))
        session = ["-s", "project", "--force-python", python, "--envdir", project.parent / "nox"]
        theirs += seconds([*NOX, *session, "--", release.tf, project])
    return Row(
        "A project's tests on two releases from an empty cache, against nox with venv and pip",
        f"{ours:.0f} s against {theirs:.0f} s: {theirs / ours:.1f} times faster",
        "3 times",
        theirs / ours >= 3,
    )


def _warm(project: Path, env: dict[str, str]) -> Row:
    command = [*TFREPRO, "test", "--tf", RELEASES.partition(",")[0]]
    listed = [*command, "--json", "--", "-k", "learns and 30"]
    packages = json.loads(subprocess.check_output(listed, cwd=project, env=env))["releases"][0][
        "packages"
    ]
    locks = Path(env["TFREPRO_CACHE"], inventory.root().name).glob(f"*/{installer.LOCK_COPY}")
    ready = next(p.parent for p in locks if Lock.parse(p.read_text(), "").versions == packages)
    plain, ours, theirs = [ready / "bin/python", "-m", "pytest"], [], []
    for turn in range(TURNS):
        # As after an edit, so that the project's wheel is built again.
        (project / "src/bench/turn.py").write_text(f"TURN = {turn}")
        ours.append(seconds(command, project, env))
        theirs.append(seconds(plain, project, {"PYTHONPATH": "src"}))
    mine, baseline = statistics.mean(ours), statistics.mean(theirs)
    return Row(
        "The same on one release after an edit, against plain pytest in that environment",
        f"{mine:.1f} s against {baseline:.1f} s: {mine / baseline:.2f} times as long",
        "1.2 times",
        mine / baseline <= 1.2,
    )
