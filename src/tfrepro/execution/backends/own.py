"""The user's own interpreter, used as it is: nothing is installed in it or written to it."""

import json
import logging
import os
import shutil
import site
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from packaging.utils import canonicalize_name
from packaging.version import Version

from tfrepro import processes, versions
from tfrepro.environments import cuda, platforms
from tfrepro.environments.locks.format import Lock, Pin
from tfrepro.errors import InputError
from tfrepro.execution.backends.base import Installation
from tfrepro.execution.backends.process import ProcessChannel, clean_environment
from tfrepro.formats import TENSORFLOW_NAMES, package_name
from tfrepro.planning.cells import Cell
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.matrix.model import Matrix, Release, Stack

log = logging.getLogger(__name__)

# Variables that are passed on, because a cluster's `module load` sets up Python through them.
_KEPT = ("PYTHONPATH", "PYTHONHOME", "PYTHONNOUSERSITE", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_WORTH_NAMING = ("tensorflow", "tf-", "keras", "numpy", "protobuf")
_BUILDS = (*sorted(TENSORFLOW_NAMES), "tensorflow-rocm", "intel-tensorflow")

# Lists the installed packages by their folders' names, because Python 3.7 has no
# `importlib.metadata`, and importing TensorFlow may fail.
_SURVEY = r"""
import json, os, platform, re, sys
found = {}
for folder in filter(os.path.isdir, reversed(sys.path)):
    for name in os.listdir(folder):
        match = re.match(r"([^-]+)-(\d[^-]*?)(-.*)?\.(dist-info|egg-info)$", name)
        if match:
            found[match.group(1)] = match.group(2)
print("\n" + json.dumps([platform.python_version(), found]))
"""


class OwnPython:
    """Both a backend and a source of locks: whatever the spec, there is only this environment."""

    name = "own"

    def __init__(self, python: str) -> None:
        processes.refuse_on_windows()
        self.platform = platforms.current()
        self._python = find_interpreter(python)
        self._env = variables_for(self._python)
        # So that all the rows of a script share one `Repro`.
        self._without_tools: dict[Repro, Repro] = {}
        self.lock = self._survey()
        builds = [self.lock.versions[name] for name in _BUILDS if name in self.lock.versions]
        if not builds:
            raise InputError(f"--python: {self._python} has no TensorFlow; install it, or use --tf")
        self.tf = Version(builds[0]).public
        named = (
            f"{p.name} {p.version}" for p in self.lock.pins if p.name.startswith(_WORTH_NAMING)
        )
        log.info("Found Python %s with %s.", self.lock.python, ", ".join(named))

    def release(self, matrix: Matrix) -> Release:
        """Describe the installed TensorFlow, Python and stacks as a release of the matrix."""
        installed = self.lock.versions
        stacks = {n: Stack(version=installed[n]) for n in matrix.stack_names if n in installed}
        return Release(tf=self.tf, python=versions.minor(self.lock.python), stacks=stacks)

    def adapt(self, cell: Cell) -> Cell | None:
        """Adapt a cell to this interpreter. Return None for a variant that needs other packages."""
        if cell.variant and (cell.variant.forced or cell.variant.python):
            return None
        repro, installed = cell.repro, self.lock.versions.keys()
        if set(repro.tools) - installed:
            repro = self._without_tools.setdefault(repro, repro.without_tools() or repro)
        needed = {package_name(r) for r in (*repro.dependencies, *repro.tools)} - TENSORFLOW_NAMES
        if absent := sorted(needed - installed):
            return replace(cell, repro=repro, skip=f"{absent[0]} is not installed")
        return replace(cell, repro=repro)

    def find(self, spec: EnvironmentSpec) -> Lock:
        """Return the lock of the installed packages, whatever the spec."""
        return self.lock

    get = find

    def gpus(self) -> list[cuda.Gpu]:
        """List this machine's GPUs."""
        return cuda.local_gpus()

    def has(self, lock: Lock) -> bool:
        """Return True, since the environment exists already."""
        return True

    def has_python(self, version: str) -> bool:
        """Return True, since the interpreter exists already."""
        return True

    def downloaded(self) -> None:
        """Return None, since nothing is downloaded."""

    @contextmanager
    def install(self, lock: Lock, similar: Lock | None = None) -> Iterator[Installation]:
        """Offer the interpreter as it is. Its health check is not kept between runs."""
        yield Installation(lambda: ProcessChannel(self._python, self._env), health_file=None)

    def recycle(self, old: Lock, new: Lock) -> None:
        """Do nothing, since the environment belongs to the user."""

    def drop(self, lock: Lock) -> None:
        """Do nothing, since the environment belongs to the user."""

    def close(self) -> None:
        """Do nothing, since it makes nothing."""

    def _survey(self) -> Lock:
        try:
            done = subprocess.run(
                [self._python, "-c", _SURVEY],
                env=self._env,
                cwd="/",
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=120,
            )
            python, found = json.loads(done.stdout.splitlines()[-1])
        except (OSError, ValueError, IndexError, TypeError, subprocess.TimeoutExpired):
            raise InputError(f"--python: {self._python} does not run as a Python") from None
        if Version(python.rstrip("+")) < Version("3.7"):
            raise InputError(f"--python: {self._python} is Python {python}; 3.7 is the oldest")
        pins = sorted(Pin(canonicalize_name(name), version) for name, version in found.items())
        return Lock(python, tuple(pins))


def find_interpreter(python: str) -> Path:
    """Find the program that `--python` names. Raises `InputError`."""
    if not (found := shutil.which(os.path.expanduser(python))):
        raise InputError(f"--python: '{python}' is not a program; give the path of a Python")
    # Not resolved: a virtual environment is known by the path of its link.
    return Path(found).absolute()


def variables_for(python: Path) -> dict[str, str]:
    """List the variables with which the user's interpreter finds what it usually finds."""
    env = clean_environment(python) | cuda.local_settings()
    env |= {name: os.environ[name] for name in (*_KEPT, "XLA_FLAGS") if name in os.environ}
    if "PYTHONPATH" in env:
        entries = env["PYTHONPATH"].split(os.pathsep)
        env["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, filter(None, entries)))
    # Scripts get another home, which would hide what `pip install --user` put in the real one.
    return env | {"PYTHONUSERBASE": site.getuserbase(), "PYTHONDONTWRITEBYTECODE": "1"}
