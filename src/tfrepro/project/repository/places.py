"""The paths and addresses that a project gives to packages, in any of its lists.

The tests install only some lists. Yet if `requirements.txt` names `acme`, and only
`requirements-dev.txt` has `-e vendor/acme`, the usual index's `acme` is still a stranger's.
"""

import os
from dataclasses import replace
from pathlib import Path

from packaging.utils import canonicalize_name

from tfrepro.project.package_sources import Direct, FromIndex, PackageSources
from tfrepro.project.repository import conda_file, pipenv, pyproject
from tfrepro.project.requirements import Places

_FOLDERS = (".", "requirements", "tests", "test", "docs", "doc", "ci")


def declared_anywhere(root: Path, *, with_unnamed: bool = True) -> PackageSources:
    """Find where packages come from if they are needed. It asks for none. Raises `InputError`.

    Without `with_unnamed`, a place is left out if it must be fetched to learn what it holds.
    """
    found = pyproject.sources_in_all_groups(root)
    for path in _requirements_files(root):
        places = Places(root)
        places.add_file(path)
        found += places.sources
    if (root / "Pipfile").is_file():
        found += pipenv.read_places(root / "Pipfile").sources
    for path in sorted(root.glob("environment*.y*ml")):
        if path.name in conda_file.NAMES or _has_a_pip_list(path):
            found += conda_file.read_conda_file(path, Places).from_pip.sources

    by_name: list[FromIndex | Direct] = []
    unnamed = []
    for source in (*found.by_name, *found.unnamed):
        if isinstance(source, FromIndex):
            by_name.append(source)
        elif source.is_at(root):
            # The project itself is imported from its copy.
            continue
        elif name := source.name or _name_in_folder(source):
            by_name.append(replace(source, name=name))
        elif with_unnamed:
            unnamed.append(source)
    return PackageSources(by_name=tuple(by_name), unnamed_if_needed=tuple(unnamed))


def _requirements_files(root: Path) -> list[Path]:
    found = []
    for folder in _FOLDERS:
        for path in sorted((root / folder).glob("*")):
            stem = path.stem.lower()
            is_a_list = folder == "requirements" or "requirements" in stem or "constraints" in stem
            if is_a_list and path.suffix in (".txt", ".in") and path.is_file():
                found.append(path)
    return found


def _has_a_pip_list(path: Path) -> bool:
    """Tell conda's `environment-gpu.yml` from a file of settings with a name like it."""
    return path.is_file() and b"- pip:" in path.read_bytes()


def _name_in_folder(source: Direct) -> str:
    if source.kind != "path" or not os.path.isdir(source.location):
        return ""
    return canonicalize_name(pyproject.declared_name(Path(source.location, source.subdirectory)))
