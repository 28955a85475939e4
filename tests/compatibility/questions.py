"""What is asked of a release when it is recorded, and of today's code in the tests."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.sandbox import PYTHON, Sandbox

FORMAT_1 = Path(__file__).parent / "format_1"
RESULTS = "results/linux-x86_64"
LOG = """\
  File "summing.py", line 3, in total
RuntimeError: the total is wrong
W stand-in: the buffer is full
"""


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def write_json(path, data):
    """One line for each value that fits on one, to keep the files short."""

    def render(value, margin):
        flat = json.dumps(value, ensure_ascii=False)
        if len(flat) <= 120 or not isinstance(value, dict | list):
            return flat
        inner = margin + " "
        if isinstance(value, list):
            lines = [inner + render(item, inner) for item in value]
        else:
            lines = [f"{inner}{json.dumps(k)}: {render(v, inner)}" for k, v in value.items()]
        return f"{flat[0]}\n" + ",\n".join(lines) + f"\n{margin}{flat[-1]}"

    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(render(data, "") + "\n", encoding="utf-8")


def open_suite(root, index, cache):
    """The command, in a copy of the stored suite, on a machine with a stand-in GPU."""
    tfrepro = Sandbox.with_stand_in(root, index, cache)
    shutil.copytree(FORMAT_1 / "suite", root, dirs_exist_ok=True)
    tfrepro.write("bin/nvidia-smi", "#!/bin/sh\necho 'Stand-in 9000, 555.42.06'\n").chmod(0o755)
    tfrepro.env["PATH"] = f"{root / 'bin'}{os.pathsep}{tfrepro.env['PATH']}"
    tfrepro.env.pop("CUDA_VISIBLE_DEVICES", None)
    return tfrepro


def start_over(tfrepro):
    """Forget the record and the locks, and put every release on the tests' own Python."""
    for name in ("results", "locks"):
        shutil.rmtree(tfrepro.root / name)
    matrix = (tfrepro.root / "matrix.yaml").read_text()
    tfrepro.write("matrix.yaml", re.sub(r"python: \S+", f"python: {PYTHON}", matrix))


def output(*command, **where):
    done = subprocess.run(command, capture_output=True, text=True, **where)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def command_line(python):
    return json.loads(output(python, Path(__file__).with_name("command_line.py")))


def nox_sessions(checkout):
    # Without a selection, only the default ones are listed.
    everything = ("-k", "not no_such_name")
    listed = output(sys.executable, "-m", "nox", "--list", "--json", *everything, cwd=checkout)
    return sorted(session["session"] for session in json.loads(listed))


def bundled_repros(tfrepro):
    """Each id with its variants. Outside a suite, the command reads the one that it ships."""
    listed = tfrepro("list", "--json", cwd=tfrepro.root.parent).json["repros"]
    return {repro["repro"]: repro["variants"] for repro in listed}


def pytest_output(tfrepro, *arguments, python=sys.executable):
    command = (python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments)
    return output(*command, cwd=tfrepro.root, env=tfrepro.env)


def pytest_ids(tfrepro, python=sys.executable):
    listed = pytest_output(tfrepro, "repros", "--tf", "2.9,2.11", "--collect-only", python=python)
    return sorted(line for line in listed.splitlines() if "::" in line)


def site_data(tfrepro):
    assert tfrepro("site", "out", "--url", "https://example.org/site").status == 0
    return read_json(tfrepro.root / "out" / "data.json")


def ci_plan(tfrepro):
    lines = dict(line.split("=", 1) for line in tfrepro("ci", "plan", "--gpu").stdout.splitlines())
    return lines | {"jobs": json.loads(lines["jobs"])}


def compare(tfrepro):
    """Three pairs, so that no key's list is empty in all of them."""
    pairs = ("2.8 2.10", "2.10 2.11 --variants", "2.8 2.11 --device gpu")
    return {pair: tfrepro("compare", *pair.split(), "--json").json for pair in pairs}


def run(tfrepro):
    """A run in which a verdict and its workarounds change, after an edit."""
    start_over(tfrepro)
    path = tfrepro.root / "repros/core/comes_and_goes.py"
    arguments = ("comes-and-goes", "--tf", "2.10")
    assert tfrepro.run(*arguments).status == 0
    path.write_text(path.read_text().replace('"2.9.0"', '"2.10.0"'))
    changed = tfrepro.run(*arguments).json
    path.write_text(path.read_text().replace('"2.10.0"', '"2.9.0"'))
    return {"results": changed["results"] + tfrepro.run(*arguments).cells}


def bisect(tfrepro):
    start_over(tfrepro)
    return tfrepro("bisect", "comes-and-goes", "--tf", "2.10,2.11", "--check", "--json").json


def envs(tfrepro):
    start_over(tfrepro)
    assert tfrepro.run("plain-notebook", "--tf", "2.10").status == 0
    return tfrepro("envs", "--json").json


# By the name of the answer's file in `format_1/answers/`. These only read the stored suite.
READING = {
    "list": lambda tfrepro: tfrepro("list", "--json").json,
    "compare": compare,
    "diagnose": lambda tfrepro: tfrepro("diagnose", "-", "--json", stdin=LOG).json,
    "ci-plan": ci_plan,
    "site-data": site_data,
}
RUNNING = {
    "run": run,
    "bisect": bisect,
    "envs": envs,
    "doctor": lambda tfrepro: tfrepro("doctor", "--json").json,
}
