"""Thin sessions around the `tfrepro` command."""

import signal
import subprocess
import sys
from pathlib import Path

import nox

nox.needs_version = ">=2025.2.9"
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"
nox.options.sessions = ["lint", "tests"]

PROJECT = nox.project.load_toml("pyproject.toml")


def install(session: nox.Session, *groups: str) -> None:
    """Install tfrepro, unless it is there already: a second run must not need the network."""
    stamp, wanted = Path(session.bin, "installed.txt"), f"{Path.cwd()} {groups} {PROJECT}"
    if not stamp.exists() or stamp.read_text() != wanted:
        session.install("-e", ".", *nox.project.dependency_groups(PROJECT, *groups))
        stamp.write_text(wanted)


@nox.session
def repro(session: nox.Session) -> None:
    """Run repros on TensorFlow releases: `nox -s repro -- ARGS` is `tfrepro run ARGS`."""
    install(session)
    # Paths among the arguments are the user's, so they are read from where nox was called.
    inside = Path(session.invoked_from).is_relative_to(Path.cwd())
    # `session.run` would turn every failure's status into 1, and cut an orderly Ctrl-C short.
    signal.signal(signal.SIGINT, lambda *_: None)
    command = [Path(session.bin, "tfrepro"), "run", *session.posargs]
    if status := subprocess.call(command, cwd=session.invoked_from if inside else None):
        sys.exit(status)


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests."""
    install(session, "tests")
    session.run("pytest", "--numprocesses=auto", "--dist=loadfile", *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, types, layers, workflows, the catalogue, the locks and the table."""
    install(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")
    session.run("lint-imports")
    session.run("python", "tools/actionlint.py")
    session.run("tfrepro", "lint")
    session.run("tfrepro", "lock", "--check")
    session.run("tfrepro", "table", "--check")


@nox.session
def lock(session: nox.Session) -> None:
    """Resolve the locks that are missing or out of date."""
    install(session)
    session.run("tfrepro", "lock", *session.posargs)


@nox.session
def site(session: nox.Session) -> None:
    """Build the static site, in _site unless another folder is given."""
    install(session)
    session.run("tfrepro", "site", *(session.posargs or ["_site"]))


@nox.session
def bench(session: nox.Session) -> None:
    """Measure speed and memory against their baselines."""
    install(session, "tests")
    session.run("python", "-m", "benchmarks.run", *session.posargs)
