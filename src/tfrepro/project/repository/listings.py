"""Finding and reading the files, beside `pyproject.toml`, that list a project's packages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tfrepro.project import uv_tables
from tfrepro.project.repository import conda_file, lock_files, pipenv
from tfrepro.project.repository.conda_file import CondaFile
from tfrepro.project.repository.groups import for_tests
from tfrepro.project.requirements import Wanted

_FOLDERS = (".", "requirements", "tests", "test")
_MAIN = ("", "base", "common", "main", "default", "prod")
# A project has one of these in use. If it has several, the first is read.
_LOCK_READERS = {
    "uv.lock": lock_files.read_uv_lock,
    "poetry.lock": lock_files.read_poetry_lock,
    "Pipfile.lock": pipenv.read_lock,
    "pylock.toml": lock_files.read_pylock,
}


@dataclass(frozen=True)
class Listings:
    """What a project's files list."""

    wanted: Wanted
    # Every package of its lock file, whether the tests need it or not.
    locked: Wanted
    # Its `environment.yml`, where no other file lists packages. The `pip:` part is in `wanted`.
    conda: CondaFile | None = None


def read_listings(root: Path, chosen: Sequence[Path] = ()) -> Listings:
    """Read the files that are found, or else the `chosen` ones. Raises `InputError`."""
    wanted, locked, conda = Wanted(root), Wanted(root), None
    paths = chosen or requirements_files(root)
    for path in paths:
        wanted.add_file(path)
    workspace = uv_tables.find_workspace(root)
    for name, read in _LOCK_READERS.items():
        path = (workspace.root if workspace and name == "uv.lock" else root) / name
        if path.is_file():
            locked = read(path)
            break
    if chosen:
        # The files of `-r` choose the versions, but a package is still from where the lock says.
        locked.named = []
    elif (root / "Pipfile").is_file():
        wanted.add(pipenv.read_pipfile(root / "Pipfile"))
    elif not paths and (found := [root / n for n in conda_file.NAMES if (root / n).is_file()]):
        conda = conda_file.read_conda_file(found[0])
        wanted.add(conda.from_pip)
    return Listings(wanted, locked, conda)


def requirements_files(root: Path) -> list[Path]:
    """Find a project's main requirements file, and those for its tests."""
    kinds: dict[str, list[Path]] = {}
    for folder in _FOLDERS:
        for path in sorted((root / folder).glob("*.txt")):
            if "requirements" in path.stem.lower() or folder == "requirements":
                kind = re.sub(r"[-_.]?requirements[-_.]?", "", path.stem.lower())
                if not kind and folder.startswith("test"):
                    kind = "test"
                kinds.setdefault(kind, []).append(path)
    main = [kind for kind in _MAIN if kind in kinds][:1]
    return [path for kind in (*main, *for_tests(kinds)) for path in kinds[kind]]
