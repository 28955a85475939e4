"""Choosing which of the user's files a trial gets a copy of.

Files that the script or its arguments name must all fit. Other files near the script are copied
while there is room. For `project/src/train.py` that opens `../data/a.csv`, the copy's root is
`project`, so that the relative path still works.
"""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.project.catalogue import copying, mentions
from tfrepro.project.catalogue.code import try_parse
from tfrepro.project.catalogue.copy import Copy, read_copy
from tfrepro.project.catalogue.helpers import ALWAYS_INSTALLED, module_files
from tfrepro.project.catalogue.repro import Repro
from tfrepro.worker.protocol import Runner

_MAX_HELPERS_READ = 30
_SETTINGS_SUFFIXES = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".gin")
_MAX_SETTINGS_BYTES = 20_000
_PYTEST_SETTINGS = (
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
)


@dataclass(frozen=True)
class Workspace:
    """A script's place in the user's tree. The other paths are relative to `root`."""

    root: Path
    script: Path
    cwd: Path
    paths: tuple[Path, ...] = ()
    # Files and folders near the script that did not fit.
    left_out: tuple[Path, ...] = ()
    # The absolute paths that the script names. It reaches these directly, and not in the copy.
    outside: tuple[Path, ...] = ()
    # Folders that were copied only in part. A script that lists one would see too few files.
    incomplete_folders: tuple[str, ...] = ()

    def read(self, repro: Repro) -> Copy:
        """Read the files as they are now, without the script, which a trial carries separately."""
        helpers = (self.script.parent / name for name in repro.helpers)
        paths = (self.script, *helpers, *self.paths)
        copy = read_copy(self.root, (self.root / path for path in paths))
        copy.files.pop(str(self.script), None)
        copy.links.pop(str(self.script), None)
        return copy


@lru_cache(maxsize=256)
def choose(repro: Repro, typed: tuple[str, ...], here: Path, in_place: bool) -> Workspace:
    """Choose the files for a script. Raises `TooMuchToCopy` if those that it names do not fit.

    `typed` holds its arguments and the values of its variables, and `here` is the folder in which
    the user ran the command.
    """
    # The script is written into the copy, so its own path must not go through a link.
    folder = repro.path.parent.resolve()
    script = folder / repro.path.name
    helper_sources = list(islice(repro.helpers.values(), _MAX_HELPERS_READ))
    sources = [repro.source, *helper_sources]

    in_code = mentions.paths_in(repro.tree)
    for source in helper_sources:
        if tree := try_parse(source):
            in_code |= mentions.paths_in(tree)
    typed_pieces: set[str] = set()
    for word in typed:
        typed_pieces.update(piece for piece in re.split("[=:,]", word) if piece)
    typed_relative = {piece for piece in typed_pieces if not piece.startswith("/")}
    cwd = _working_directory(repro, folder, in_code, typed_relative, here)
    # A settings file that the script names may name more files.
    for path in _find_all({folder, cwd}, in_code | typed_relative):
        in_code |= _named_in_settings(path)
    texts = in_code | typed_relative

    levels = max(mentions.levels_up(source, texts) for source in sources)
    above = [*folder.parents[:levels], *cwd.parents[:levels]]
    for_pytest = _pytest_files(folder) if repro.runner is Runner.PYTEST else []
    others = [*above, *(path.parent for path in for_pytest)]
    near = list(dict.fromkeys([folder, cwd, *(each for each in others if each != each.parent)]))

    named = set()
    for path in _find_all(near, texts):
        # A string such as ".." is a step on the way to a file, and does not ask for the whole tree.
        if not any(each.is_relative_to(path) for each in near):
            named.add(path)
    root = Path(os.path.commonpath([*near, *above, *named]))
    if in_place:
        return Workspace(root, script.relative_to(root), cwd.relative_to(root))

    # A catalogue's repro lies among many others, and its verdict must not depend on those.
    is_alone = repro.library is not None and not any("__file__" in source for source in sources)
    wanted = [*for_pytest, *sorted(named)]
    if not is_alone:
        wanted += _imported(repro, near)
    copied = copying.list_named(wanted, repro.path)
    nearby, left_out = copying.list_nearby([] if is_alone else near, copied)
    incomplete = {path if path.is_dir() else path.parent for path in left_out}
    # A folder that the script searches with a pattern has every file that the pattern finds.
    patterns = {text for text in texts if "*" in text}
    incomplete -= {path.parent for path in _find_all(near, patterns)}
    return Workspace(
        root=root,
        script=script.relative_to(root),
        cwd=cwd.relative_to(root),
        paths=tuple(sorted(path.relative_to(root) for path in (copied | nearby) - {script})),
        left_out=tuple(left_out),
        outside=_absolute(in_code | typed_pieces),
        incomplete_folders=tuple(sorted(str(path.relative_to(root)) for path in incomplete)),
    )


def _named_in_settings(path: Path) -> set[str]:
    with suppress(InputError):
        if path.suffix in _SETTINGS_SUFFIXES:
            return mentions.paths_in_settings(files.read_text(path, limit=_MAX_SETTINGS_BYTES))
    return set()


def _working_directory(
    repro: Repro, folder: Path, in_code: set[str], typed: set[str], here: Path
) -> Path:
    """Choose the script's folder, unless more of its paths exist from where the user stands."""
    if any(_find(here, text) for text in typed):
        return here
    if repro.library is not None:
        return folder
    texts = in_code | typed
    votes_for_folder = sum(1 for text in texts if _find(folder, text))
    votes_for_here = sum(1 for text in texts if _find(here, text))
    # A typed path that does not exist yet is where the script will write something.
    names_an_output = any(re.search(r"/|\.[A-Za-z]", text) for text in typed)
    is_a_project_test = repro.runner is Runner.PYTEST and folder.is_relative_to(here)
    if names_an_output or is_a_project_test:
        votes_for_here += 1
    return here if votes_for_here > votes_for_folder else folder


def _find_all(bases: Iterable[Path], texts: set[str]) -> set[Path]:
    found: set[Path] = set()
    for base in bases:
        for text in texts:
            found.update(_find(base, text))
    return found


def _find(base: Path, text: str) -> list[Path]:
    """List the existing paths that a string or a glob pattern names, relative to `base`."""
    # A leading slash is what is left of `folder + "/data.csv"`.
    if "." in text:
        text = text.lstrip("/")
    text = text.partition("**")[0]
    if not text or text.startswith(("/", "~")) or "\0" in text:
        return []
    if os.path.exists(base / text):
        return [Path(os.path.normpath(base / text))]
    if "*" not in text or not re.search(r"\w", text):
        return []
    matches = islice(glob.iglob(text, root_dir=base), copying.NAMED_FILES + 1)
    return [Path(os.path.normpath(base / match)) for match in matches]


def _absolute(texts: set[str]) -> tuple[Path, ...]:
    paths = (text for text in texts if re.match(r"/(?!dev/|proc/|sys/)\w", text))
    # For a glob pattern, keep only the folder that it searches.
    return tuple(sorted({Path(re.sub(r"[^/]*\*.*", "", path)) for path in paths}))


def _pytest_files(folder: Path) -> list[Path]:
    """The settings, `conftest.py` files and packages that pytest finds above a test."""
    found = []
    for above in (folder, *folder.parents):
        found += _existing_files(above, ("conftest.py", "__init__.py"))
        settings = _existing_files(above, _PYTEST_SETTINGS)
        if settings or (above / ".git").exists():
            return found + settings
    return [path for path in found if path.parent != path.parent.parent]


def _existing_files(folder: Path, names: Iterable[str]) -> list[Path]:
    return [folder / name for name in names if (folder / name).is_file()]


def _imported(repro: Repro, near: Sequence[Path]) -> Iterator[Path]:
    for folder in (*near, *(folder / "src" for folder in near)):
        for module in sorted(repro.imports - set(ALWAYS_INSTALLED)):
            yield from islice(module_files(folder, module), copying.NAMED_FILES + 1)
