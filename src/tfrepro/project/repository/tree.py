"""Finding a project's root, and reading the files that its tests get a copy of."""

import os
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.project.catalogue import copying

_PACKAGING = ("pyproject.toml", "setup.py", "setup.cfg", ".git")
# These may as well lie in the folder of the tests.
_WEAKER_MARKS = ("requirements.txt", "tox.ini", "pytest.ini")


@dataclass(frozen=True)
class Tree:
    """A project's files, by their paths from its root. A name that ends in "/" is a folder."""

    files: dict[str, bytes] = field(repr=False)
    # What had to be left out to keep within the limits, in words; None if it is whole.
    lacking: str | None = None


def find_root(start: Path) -> Path:
    """Find the project that holds a path. Failing any sign of one, take the working directory."""
    folders = [folder for folder in (start, *start.parents) if folder.is_dir()]
    # A home folder may be a repository of settings, and is no project.
    below_home = [f for f in folders if not Path.home().is_relative_to(f) or f == folders[0]]
    for folder in below_home:
        if any((folder / mark).exists() for mark in _PACKAGING):
            return folder
    if Path.cwd() in below_home:
        return Path.cwd()
    marked = [f for f in below_home if any((f / mark).exists() for mark in _WEAKER_MARKS)]
    return marked[-1] if marked else folders[0]


def read_tree(root: Path, *, in_place: bool) -> Tree:
    """Read a project. Raises `InputError` if it is too large to copy, unless it runs `in_place`."""
    with suppress(InputError):
        return Tree(_read(root, copying.whole([root], root)))
    with suppress(InputError, OSError, subprocess.CalledProcessError):
        return Tree(_read(root, copying.whole(_not_ignored(root), root)), "what git ignores")
    if in_place:
        # Only the project's own wheel is made from these.
        return Tree(_read(root, copying.nearby([root], set())[0]))
    raise InputError(
        f"{root}: holds over {copying.NAMED_MB} MB or {copying.NAMED_FILES:,} files, too much to"
        " copy for each release",
        "add --in-place to run the tests in your own folder",
    )


def _not_ignored(root: Path) -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listed = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
    paths = [root / os.fsdecode(name) for name in listed.split(b"\0") if name]
    environments = {path.parent for path in paths if files.is_environment(path.parent)}
    return [path for path in paths if environments.isdisjoint(path.parents)]


def _read(root: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for path in sorted(set(paths) - {root}):
        name = path.relative_to(root).as_posix()
        # What cannot be read at home cannot be read in the copy either.
        with suppress(OSError):
            found |= {f"{name}/": b""} if path.is_dir() else {name: path.read_bytes()}
    return found
