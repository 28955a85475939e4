"""The requirements that stand for the conda packages of an `environment.yml`."""

import json
import logging
import os
import re
import sys

from tfrepro import cache, files, masking, processes
from tfrepro.environments import network
from tfrepro.errors import HarnessError, InputError
from tfrepro.hashing import digest
from tfrepro.project.repository.conda_file import CondaFile
from tfrepro.project.requirements import BUILDS, Wanted

log = logging.getLogger(__name__)

# On these, a name means what it does on conda-forge. Another channel may have its own package.
_COMMON_CHANNELS = """
    conda-forge defaults nodefaults main anaconda pkgs/main pytorch nvidia intel apple
"""
# conda's own plumbing, and the flavours in which Anaconda builds TensorFlow.
_NOT_A_DEPENDENCY = re.compile(r"_.*|tensorflow-(base|mkl|eigen|deps)|keras-(base|gpu)")
_ADVICE = "list the project's Python packages in a requirements file, and name it with -r"


def as_requirements(file: CondaFile) -> tuple[Wanted, list[str]]:
    """Give the Python packages of a file's conda packages, and notices. Raises `InputError`."""
    named_channels = [spec.rpartition("::")[0] for spec in file.specs if "::" in spec]
    for channel in (*file.channels, *named_channels):
        if channel.partition("/label/")[0] not in _COMMON_CHANNELS.split() and file.specs:
            raise InputError(
                f"{file.path}: packages of the channel '{channel}' cannot be installed with uv,"
                " and the index may have others under their names",
                _ADVICE,
            )
    wanted, specs = Wanted(file.path.parent), []
    for spec in (spec.rpartition("::")[2] for spec in file.specs):
        name = re.split(r"[\s=<>!~\[]", spec)[0].lower()
        if name in BUILDS:
            version = re.match(r"[^=]*==?(\d+\.\d+)", spec)
            wanted.named.append(f"{name}=={version[1]}.*" if version else name)
        elif not _NOT_A_DEPENDENCY.fullmatch(name):
            specs.append(spec)

    answers = _ask_conda_forge(specs) if specs else {}
    if unknown := [spec for spec in specs if answers[spec] is None]:
        raise InputError(
            f"{file.path}: conda-forge has no {', '.join(unknown)}, so it is not known which"
            " Python package that is",
            _ADVICE,
        )
    without_python = []
    for spec in specs:
        for requirement in answers[spec] or ():
            try:
                wanted.add_requirement(requirement, wanted.root)
            except ValueError as error:
                raise InputError(f"{file.path}: {spec}: {error}") from None
        if not answers[spec] and not re.match(r"(python|pip)\b(?!-)", spec):
            without_python.append(re.split(r"[\s=<>!~\[]", spec)[0])
    if not without_python:
        return wanted, []
    names = ", ".join(without_python)
    return wanted, [f"{file.path.name}: these hold no Python package, and are left out: {names}"]


def _ask_conda_forge(specs: list[str]) -> dict[str, list[str] | None]:
    channel = os.environ.get("TFREPRO_CONDA_CHANNEL", "")
    path = cache.root() / "fits" / f"{digest('conda', channel, *specs)}.json"
    if not path.exists():
        log.info("asking conda-forge which Python packages the conda packages hold")
        with processes.scratch_folder() as folder:
            command = [
                sys.executable,
                "-m",
                "tfrepro.environments.conda_names",
                str(folder),
                *specs,
            ]
            done = processes.run(command, env=network.environment(), cwd=folder)
        if done.returncode:
            cause = " ".join(masking.mask_ours(done.stderr).split())[:300]
            raise HarnessError(f"cannot look up the conda packages: {cause}; {_ADVICE}")
        files.write_text(path, done.stdout)
    answers: dict[str, list[str] | None] = json.loads(path.read_text())
    return answers
