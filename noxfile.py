"""Thin sessions around the `tfrepro` command."""

import argparse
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
PINS = ".ci/pins.txt"
OLDEST_PYTHON = PROJECT["project"]["requires-python"].removeprefix(">=")
# Either uv or pip may be the installer, and each builds tfrepro in an environment of its own.
CONSTRAINT_VARIABLES = (
    "UV_CONSTRAINT",
    "UV_BUILD_CONSTRAINT",
    "PIP_CONSTRAINT",
    "PIP_BUILD_CONSTRAINT",
)
PYTEST = ("pytest", "--numprocesses=auto", "--dist=loadfile", "--no-loadscope-reorder")


def install(session: nox.Session, *groups: str) -> None:
    """Install tfrepro at the pins, unless it is there: a second run must not need the network."""
    stamp = Path(session.bin, "installed.txt")
    wanted = f"{Path.cwd()} {groups} {PROJECT} {Path(PINS).read_text()}"
    if not stamp.exists() or stamp.read_text() != wanted:
        tools = nox.project.dependency_groups(PROJECT, *groups)
        session.install("-e", ".", *tools, env=dict.fromkeys(CONSTRAINT_VARIABLES, PINS))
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
    session.run(*PYTEST, *session.posargs)


@nox.session
def quick(session: nox.Session) -> None:
    """Run the quick tests, which start no process."""
    install(session, "tests")
    session.run("pytest", "-m", "quick", *session.posargs)


@nox.session
def coverage(session: nox.Session) -> None:
    """Run the tests, and list the branches that no test, command or worker took."""
    install(session, "tests", "coverage")
    session.run("coverage", "erase")
    try:
        session.run("coverage", "run", "-m", *PYTEST, *session.posargs)
    finally:
        session.run("coverage", "combine", "--quiet")
        session.run("coverage", "report")


@nox.session(venv_backend="uv", reuse_venv=False)
def newest(session: nox.Session) -> None:
    """Run the tests with the newest version of every dependency and tool, whatever the pins say."""
    session.install("--upgrade", "-e", ".", "--group", "tests", silent=False)
    session.run(*PYTEST, *session.posargs)


@nox.session(venv_backend="uv", reuse_venv=False, python=OLDEST_PYTHON)
def lowest(session: nox.Session) -> None:
    """Run the tests on the oldest Python, with the lowest dependencies that are declared."""
    lowest_versions = Path(session.virtualenv.location, "lowest.txt")
    # Resolved before the tests' tools are added, which could otherwise raise a version unnoticed.
    session.run_install(
        *("uv", "pip", "compile", "--quiet", "pyproject.toml", "--no-deps"),
        *("--resolution=lowest-direct", f"--output-file={lowest_versions}"),
    )
    session.install("-e", ".", "--group", "tests", "-r", str(lowest_versions), silent=False)
    session.run(*PYTEST, *session.posargs)


@nox.session(venv_backend="uv")
def pins(session: nox.Session) -> None:
    """Move every pin to its newest version, or with `-- NAME ...` only those pins."""
    upgrades = [f"--upgrade-package={name}" for name in session.posargs] or ["--upgrade"]
    groups = [f"--group={name}" for name in PROJECT["dependency-groups"]]
    session.run(
        *("uv", "pip", "compile", "--quiet", "pyproject.toml", *groups, *upgrades),
        *("--universal", f"--python-version={OLDEST_PYTHON}", "--no-annotate"),
        *("--custom-compile-command=nox -s pins", f"--output-file={PINS}"),
    )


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
    """Build the static site with the manual, in _site unless another folder is given."""
    install(session, "docs")
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("folder", nargs="?", default="_site")
    parser.add_argument("--url", default="")
    asked, other_flags = parser.parse_known_args(session.posargs)
    session.run("tfrepro", "site", asked.folder, f"--url={asked.url}", "--manual", *other_flags)
    if not {"-h", "--help"} & set(other_flags):
        build_manual(session, Path(asked.folder, "manual"))


@nox.session
def docs(session: nox.Session) -> None:
    """Write the reference, and build the manual, in _site/manual unless another folder is given."""
    install(session, "docs")
    session.run("python", "-m", "tools.reference")
    build_manual(session, Path(session.posargs[0] if session.posargs else "_site/manual"))


def build_manual(session: nox.Session, folder: Path) -> None:
    """Run Sphinx from scratch, since it warns only about the pages that it reads again."""
    session.run(
        *("sphinx-build", "--quiet", "--fail-on-warning", "--fresh-env"),
        *("--doctree-dir", session.create_tmp(), "docs", str(folder)),
    )
    session.log(f"Open {folder / 'index.html'}")


@nox.session
def bench(session: nox.Session) -> None:
    """Measure speed and memory against their baselines."""
    install(session, "tests")
    session.run("python", "-m", "benchmarks.run", *session.posargs)
