"""Choosing the part of the user's tree that a trial gets a copy of.

What the script names must fit. What merely lies around it comes along as far as there is room.
"""

import glob
import os
import re
from collections.abc import Iterator, Sequence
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
    # What lies near the script, and did not fit.
    left_out: tuple[Path, ...] = ()
    # What it names by an absolute path, and so reaches outside the copy.
    outside: tuple[Path, ...] = ()
    # The folders that would look emptier than they are, if the script listed them.
    hollow: tuple[str, ...] = ()

    def read(self, repro: Repro) -> Copy:
        """Read the files as they are now, apart from the script, which a trial has by itself."""
        helpers = (self.script.parent / name for name in repro.helpers)
        paths = (self.script, *helpers, *self.paths)
        copy = read_copy(self.root, (self.root / path for path in paths))
        copy.files.pop(str(self.script), None)
        copy.links.pop(str(self.script), None)
        return copy


@lru_cache(maxsize=256)
def choose(repro: Repro, typed: tuple[str, ...], here: Path, in_place: bool) -> Workspace:
    """Place a script that was given the words `typed` in the folder `here`.

    Raises `InputError` if what it names is too much to copy.
    """
    # The script is written into the copy, so no link may lie on the way to it.
    folder = repro.path.parent.resolve()
    itself = folder / repro.path.name
    sources = [repro.source, *islice(repro.helpers.values(), _MAX_HELPERS_READ)]
    trees = filter(None, [repro.tree, *map(try_parse, sources[1:])])
    written = {text for tree in trees for text in mentions.paths_in(tree)}
    pieces = {piece for word in typed for piece in re.split("[=:,]", word) if piece}
    given = {piece for piece in pieces if not piece.startswith("/")}
    cwd = _working_directory(repro, folder, written, given, here)
    settings = (
        path for base in {folder, cwd} for text in written | given for path in _find(base, text)
    )
    written |= {text for path in set(settings) for text in _named_in_settings(path)}
    height = max(mentions.climb(source, written | given) for source in sources)
    above = [*folder.parents[:height], *cwd.parents[:height]]
    for_pytest = _pytest_files(folder) if repro.runner is Runner.PYTEST else []
    near = [f for f in (*above, *(p.parent for p in for_pytest)) if f != f.parent]
    near = list(dict.fromkeys([folder, cwd, *near]))

    named = {path for base in near for text in written | given for path in _find(base, text)}
    named = {path for path in named if not any(f.is_relative_to(path) for f in near)}
    root = Path(os.path.commonpath([*near, *above, *named]))
    script, relative_cwd = itself.relative_to(root), cwd.relative_to(root)
    if in_place:
        return Workspace(root, script, relative_cwd)
    # A catalogue's repros lie among many others, and a record must not depend on those.
    is_alone = repro.library is not None and not any("__file__" in source for source in sources)
    wanted = [*for_pytest, *sorted(named), *([] if is_alone else _imported(repro, near))]
    nearby, left_out = copying.nearby(
        [] if is_alone else near, copied := copying.whole(wanted, repro.path)
    )
    searched = {p.parent for b in near for t in written | given if "*" in t for p in _find(b, t)}
    lacking = {path if path.is_dir() else path.parent for path in left_out}
    hollow = sorted(str(path.relative_to(root)) for path in lacking - searched)
    paths = sorted(path.relative_to(root) for path in {*copied, *nearby} - {itself})
    return Workspace(
        root,
        script,
        relative_cwd,
        tuple(paths),
        tuple(left_out),
        _absolute(written | pieces),
        tuple(hollow),
    )


def _named_in_settings(path: Path) -> set[str]:
    with suppress(InputError):
        if path.suffix in _SETTINGS_SUFFIXES:
            return mentions.paths_in_settings(files.read_text(path, limit=_MAX_SETTINGS_BYTES))
    return set()


def _working_directory(
    repro: Repro, folder: Path, written: set[str], given: set[str], here: Path
) -> Path:
    """The script's folder, unless its paths make more sense from where the command was typed."""
    if any(_find(here, text) for text in given):
        return here
    if repro.library is not None:
        return folder
    ours, theirs = (sum(bool(_find(f, text)) for text in written | given) for f in (folder, here))
    # A path that was typed, and is nowhere yet, is where something will be written.
    is_for_output = any(re.search(r"/|\.[A-Za-z]", text) for text in given)
    is_a_project_s_test = repro.runner is Runner.PYTEST and folder.is_relative_to(here)
    return here if theirs + (is_for_output or is_a_project_s_test) > ours else folder


def _find(base: Path, text: str) -> list[Path]:
    """What a piece of text names, as seen from `base`."""
    # A leading slash is what is left of `folder + "/data.csv"`.
    text = (text.lstrip("/") if "." in text else text).partition("**")[0]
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
    # Of a pattern, the folder that it searches.
    return tuple(sorted({Path(re.sub(r"[^/]*\*.*", "", path)) for path in paths}))


def _pytest_files(folder: Path) -> list[Path]:
    """The settings, `conftest.py` files and packages that pytest finds above a test."""
    found = []
    for above in (folder, *folder.parents):
        found += [p for name in ("conftest.py", "__init__.py") if (p := above / name).is_file()]
        settings = [path for name in _PYTEST_SETTINGS if (path := above / name).is_file()]
        if settings or (above / ".git").exists():
            return found + settings
    return [path for path in found if path.parent != path.parent.parent]


def _imported(repro: Repro, near: Sequence[Path]) -> Iterator[Path]:
    for folder in (*near, *(folder / "src" for folder in near)):
        for module in sorted(repro.imports - set(ALWAYS_INSTALLED)):
            yield from islice(module_files(folder, module), copying.NAMED_FILES + 1)
