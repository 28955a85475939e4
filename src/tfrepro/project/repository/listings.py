"""Finding and reading the files, beside `pyproject.toml`, that list a project's packages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tfrepro.project import uv_tables
from tfrepro.project.package_sources import PackageSources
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
    "pdm.lock": lock_files.read_pdm_lock,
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
    conda_files = [path for path in chosen if path.suffix in (".yml", ".yaml")]
    paths = (
        [path for path in chosen if path not in conda_files] if chosen else requirements_files(root)
    )
    wanted, locked = Wanted(root), _read_lock(root)
    for path in paths:
        wanted.add_file(path)
    if chosen:
        # The files of `-r` choose the versions, but a package is still from where the lock says.
        locked.named = []
    else:
        wanted.sources += _indexes_in_other_files(root, paths)
        if (root / "Pipfile").is_file():
            wanted.add(pipenv.read_pipfile(root / "Pipfile"))
        elif not paths:
            conda_files = _conda_files(root)
    conda = conda_file.read_conda_file(conda_files[0]) if conda_files else None
    if conda:
        wanted.add(conda.from_pip)
    return Listings(wanted, locked, conda)


def _read_lock(root: Path) -> Wanted:
    workspace = uv_tables.find_workspace(root)
    for name, read in _LOCK_READERS.items():
        path = (workspace.root if workspace and name == "uv.lock" else root) / name
        if path.is_file():
            return read(path)
    return Wanted(root)


def _conda_files(root: Path) -> list[Path]:
    return [root / name for name in conda_file.NAMES if (root / name).is_file()]


def _indexes_in_other_files(root: Path, used: Sequence[Path]) -> PackageSources:
    """Find the indexes of the files for development, which often include the main file."""
    kinds = _files_by_kind(root)
    for_development = for_tests(kind for kind in kinds if kind.startswith("dev"))
    found = PackageSources()
    for path in (path for kind in for_development for path in kinds[kind] if path not in used):
        other = Wanted(root)
        other.add_file(path)
        found += other.sources
    for path in _conda_files(root):
        found += conda_file.read_conda_file(path).from_pip.sources
    return replace(found, unnamed=())


def requirements_files(root: Path) -> list[Path]:
    """Find a project's main requirements file, and those for its tests."""
    kinds = _files_by_kind(root)
    main = [kind for kind in _MAIN if kind in kinds][:1]
    return [path for kind in (*main, *for_tests(kinds)) for path in kinds[kind]]


def _files_by_kind(root: Path) -> dict[str, list[Path]]:
    """Sort the requirements files by what their names add, such as `dev` or nothing."""
    kinds: dict[str, list[Path]] = {}
    for folder in _FOLDERS:
        for path in sorted((root / folder).glob("*.txt")):
            if "requirements" in path.stem.lower() or folder == "requirements":
                kind = re.sub(r"[-_.]?requirements[-_.]?", "", path.stem.lower())
                if not kind and folder.startswith("test"):
                    kind = "test"
                kinds.setdefault(kind, []).append(path)
    return kinds
