"""Finding a project's root, and reading the files that its tests get a copy of."""

import os
import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.project.catalogue import copying
from tfrepro.project.catalogue.copy import Copy, read_copy

_PACKAGING = ("pyproject.toml", "setup.py", "setup.cfg")
_LISTS_OF_PACKAGES = ("requirements.txt", "Pipfile", "environment.yml", "environment.yaml")
_PYTEST_SETTINGS = ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini")
# A list of packages in one of these belongs to the project above.
_PARTS_OF_A_PROJECT = re.compile(r"tests?|testing|docs?|requirements")


@dataclass(frozen=True)
class Tree:
    """The copy in which a project's tests run."""

    # The folder that `copy` stands for: the project's root, or the repository around it.
    top: Path
    copy: Copy
    # The project alone, by paths from its root.
    own: Copy
    # What had to be left out to keep within the limits, in words; None if it is whole.
    lacking: str | None = None


def find_root(start: Path) -> Path:
    """Find the nearest project that holds a path, or failing any, take the working directory."""
    folders = _up_to_the_repository(start)
    for position, folder in enumerate(folders):
        is_a_part = any(_PARTS_OF_A_PROJECT.fullmatch(f.name) for f in folders[position:-1])
        if _has_any(folder, _PACKAGING) or (_has_any(folder, _LISTS_OF_PACKAGES) and not is_a_part):
            return folder
    if (folders[-1] / ".git").exists():
        with_settings = [folder for folder in folders if _has_any(folder, _PYTEST_SETTINGS)]
        outside_tests = [f for f in with_settings if not _PARTS_OF_A_PROJECT.fullmatch(f.name)]
        return outside_tests[0] if outside_tests else folders[-1]
    if Path.cwd() in folders:
        return Path.cwd()
    marked = [f for f in folders if _has_any(f, (*_LISTS_OF_PACKAGES, *_PYTEST_SETTINGS))]
    return marked[-1] if marked else folders[0]


def read_tree(root: Path, *, in_place: bool) -> Tree:
    """Read a project. Raises `InputError` if it is too large to copy, unless it runs `in_place`."""
    try:
        paths, lacking = _paths_of(root)
    except InputError:
        if not in_place:
            raise
        # Only the project's own wheel is made from these.
        paths, lacking = copying.list_nearby([root], set())[0], None
    own = read_copy(root, paths)
    top = _surroundings(root)
    if in_place or top == root:
        return Tree(root, own, own, lacking)
    # pytest reads settings and `conftest.py` from the folders above, and tests reach into them.
    above = [folder for folder in root.parents if folder.is_relative_to(top)]
    paths |= {folder / name for folder in above for name in (*_PYTEST_SETTINGS, "conftest.py")}
    paths |= {folder / name for folder in above for name in _PACKAGING}
    paths |= copying.list_nearby(above, paths)[0]
    return Tree(top, read_copy(top, paths), own, lacking)


def read_for_a_build(folder: Path) -> Copy:
    """Read a package that a project depends on. Raises `InputError` if it is too large."""
    try:
        return read_copy(folder, _paths_of(folder)[0])
    except InputError as error:
        raise InputError(error.problem, "build its wheel, and depend on that file") from None


def _paths_of(root: Path) -> tuple[set[Path], str | None]:
    with suppress(InputError):
        return copying.list_named([root], root), None
    with suppress(InputError, OSError, subprocess.CalledProcessError):
        return copying.list_named(_not_ignored(root), root), "what git ignores"
    raise InputError(
        f"{root}: holds over {copying.NAMED_MB} MB or {copying.NAMED_FILES:,} files, too much to"
        " copy for each release",
        "add --in-place to run the tests in your own folder",
    )


def _up_to_the_repository(start: Path) -> list[Path]:
    """List a path's folders, nearest first, as far as its git repository's root."""
    found: list[Path] = []
    for folder in (folder for folder in (start, *start.parents) if folder.is_dir()):
        # A home folder may be a repository of settings, and is no project.
        if found and Path.home().is_relative_to(folder):
            break
        found.append(folder)
        if (folder / ".git").exists():
            break
    return found


def _surroundings(root: Path) -> Path:
    """Find the repository around a project, or else the farthest folder with settings for it."""
    marks = (".git", *_PACKAGING, *_PYTEST_SETTINGS)
    marked = [folder for folder in _up_to_the_repository(root) if _has_any(folder, marks)]
    return marked[-1] if marked else root


def _has_any(folder: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.exists(folder / name) for name in names)


def _not_ignored(root: Path) -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listed = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
    paths = [root / os.fsdecode(name) for name in listed.split(b"\0") if name]
    environments = {path.parent for path in paths if files.is_environment(path.parent)}
    return [path for path in paths if environments.isdisjoint(path.parents)]
