"""What each image is made of, and the tag that this content gives it. Nothing here needs Docker."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path, PurePosixPath

from tfrepro.environments import cuda
from tfrepro.environments.locks.format import Lock, Pin
from tfrepro.execution.backends.docker import settings
from tfrepro.hashing import digest
from tfrepro.project.suite import bundled_root

REPOSITORY = "tfrepro"
LABEL = "tfrepro.lock"
TAG_LABEL = "tfrepro.tag"
ENVIRONMENT = PurePosixPath("/opt/tfrepro/env")
BUILD_FOLDER = "/build"
NOBODY = "65534:65534"


@dataclass(frozen=True)
class Layer:
    """What one script of `docker/` adds to the image below it."""

    tag: str
    title: str
    script: str
    files: Mapping[str, str]
    pins: tuple[Pin, ...] = ()
    # Dockerfile instructions that finish the image.
    instructions: tuple[str, ...] = ()

    def context(self) -> dict[str, bytes]:
        """All that the script reads: the files that the tag covers, and the user's settings."""
        own = {name: text.encode() for name, text in self.files.items()}
        # Use this machine's versions of the installers. They are not part of the tag, because the
        # lock fixes what they install.
        tools = [Pin(name, version(name)) for name in ("uv", "py-rattler")]
        own["tools.txt"] = "".join(f"{pin}\n" for pin in tools).encode()
        users = settings.files(f"{BUILD_FOLDER}/settings", self.pins or tools)
        return own | {f"settings/{name}": data for name, data in users.items()}


def python_layer(python: str, base_id: str) -> Layer:
    """Describe the layer that adds one version of Python to the base image."""
    conda = Path(cuda.__file__).with_name("conda.py").read_text()
    files = _scripts("install-python.sh") | {"python.txt": python}
    tag = f"{REPOSITORY}:python{python}-{digest(base_id, *files.values())}"
    instructions = (f'LABEL {LABEL}=""', 'CMD ["/opt/tfrepro/python/bin/python"]')
    files["conda.py"] = conda
    return Layer(tag, f"Python {python}", "install-python.sh", files, (), instructions)


def lock_layer(lock: Lock, base_id: str) -> Layer:
    """Describe the layer that installs a lock. Its tag does not depend on its parent image."""
    scripts = _scripts("install-lock.sh", "find_damaged.py", "warm.py")
    instructions = (
        *(f"ENV {name}={shlex.quote(value)}" for name, value in variables(lock).items()),
        f"LABEL {LABEL}={lock.digest}",
        f"USER {NOBODY}",
        'CMD ["python"]',
    )
    below = python_layer(lock.python, base_id).tag
    content = digest(below, lock.digest, *scripts.values(), *instructions)
    tag = f"{REPOSITORY}:{lock.tf}-{'gpu' if lock.is_cuda else 'cpu'}-{content}"
    files = scripts | {
        "lock.txt": lock.requirements(PurePosixPath(BUILD_FOLDER, "settings", settings.WHEELHOUSE)),
        "build-constraints.txt": "\n".join(lock.build),
    }
    return Layer(tag, f"TensorFlow {lock.tf}", "install-lock.sh", files, lock.pins, instructions)


def variables(lock: Lock) -> dict[str, str]:
    """List the environment variables that a script gets, as in the local backend."""
    plain = {"PATH": f"{ENVIRONMENT}/bin:/bin:/usr/bin", "LANG": "C.UTF-8", "PYTHONNOUSERSITE": "1"}
    return cuda.with_libraries(plain, lock, ENVIRONMENT)


def whole_context(lock: Lock, base: str) -> dict[str, bytes]:
    """A folder for `docker build`, which gives the environment that the harness would build."""
    python, environment = python_layer(lock.python, base), lock_layer(lock, base)
    dockerfile = _scripts("Dockerfile")["Dockerfile"] + "\n".join(environment.instructions) + "\n"
    return python.context() | environment.context() | {"Dockerfile": dockerfile.encode()}


def _scripts(*names: str) -> dict[str, str]:
    return {name: (bundled_root() / "docker" / name).read_text() for name in names}
