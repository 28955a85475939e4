"""The baseline: a matrix as one would write it with nox alone."""

import nox

# Runs a script as `python SCRIPT` would, and notes how long it took after its import.
STOPWATCH = """
import runpy, sys, time
script, log = sys.argv[1:]
import tensorflow
imported = time.perf_counter()
try:
    runpy.run_path(script, run_name="__main__")
finally:
    print(time.perf_counter() - imported, file=open(log, "a"))
"""


@nox.session(venv_backend="none")
def warm(session: nox.Session) -> None:
    python, log, *scripts = session.posargs
    for script in scripts:
        session.run(python, "-c", STOPWATCH, script, log, success_codes=[0, 1])


@nox.session(venv_backend="venv")
def cold(session: nox.Session) -> None:
    lock, script = session.posargs
    session.install("--no-cache-dir", "--no-deps", "-r", lock)
    session.run("python", script, success_codes=[0, 1])


@nox.session(venv_backend="venv")
def project(session: nox.Session) -> None:
    tf, folder = session.posargs
    session.chdir(folder)
    session.install("--no-cache-dir", f"tensorflow=={tf}", ".[test]")
    session.run("pytest")
