"""Listing files to copy into a trial, within limits that keep a huge folder from slowing it.

A listing has each symbolic link, and also what it leads to. `copy.py` reads what is listed.
"""

import os
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tfrepro import files
from tfrepro.errors import InputError

NAMED_FILES, NAMED_MB = 20_000, 500
NEARBY_FILES, NEARBY_MB = 2_000, 50
_MAX_LOOKED_AT = 50_000


class TooMuchToCopy(InputError):
    """The files that a script names are over the limits."""


def whole(named: Iterable[Path], script: Path) -> set[Path]:
    """List the named paths, and all that is below them. Raises `InputError` past the limits."""
    found: set[Path] = set()
    size = 0
    named = list(named)
    folders = _by_real_path(named)
    for top in named:
        waiting = [top]
        while waiting:
            if (path := waiting.pop()) in found or _is_machinery(path):
                continue
            if target := _target_within(path, folders):
                found.add(path)
                waiting.append(target)
            elif os.path.isfile(path):
                found.add(path)
                size += path.stat().st_size
            elif os.path.isdir(path) and not leads_back(path):
                found.add(path)
                waiting += _entries(path, NAMED_FILES + 1)
            elif os.path.islink(path):
                found.add(path)
            if len(found) + len(waiting) > NAMED_FILES or size > NAMED_MB * files.MEGABYTE:
                raise TooMuchToCopy(
                    f"{script}: with {os.path.relpath(top)}, the files that it names are over"
                    f" {NAMED_MB} MB or {NAMED_FILES:,} in number, too much to copy for each trial",
                    "add --in-place to run it in your own folder",
                )
    return found


def nearby(folders: Sequence[Path], copied: set[Path]) -> tuple[set[Path], list[Path]]:
    """List as much of the folders as there is room for, nearest first; and what is left out."""
    found: set[Path] = set()
    left_out, visited, waiting = [], set(), deque[Path]()
    room, looked_at = NEARBY_MB * files.MEGABYTE, 0
    real_folders = _by_real_path(folders)
    for top in folders:
        waiting.append(top)
        while waiting:
            if (folder := waiting.popleft()) in visited:
                continue
            visited.add(folder)
            most = NEARBY_FILES - len(found)
            entries = _entries(folder, most + 1) if looked_at < _MAX_LOOKED_AT else None
            looked_at += len(entries or ()) + 1
            # Half a folder could pass for the whole of it.
            if entries is None or len(entries) > most:
                left_out.append(folder)
                continue
            found.add(folder)
            for path in sorted(entries):
                if path in copied or path.name.startswith(".") or _is_machinery(path):
                    continue
                if os.path.isdir(path) and not leads_back(path):
                    if target := _target_within(path, real_folders):
                        found.add(path)
                    waiting.append(target or path)
                elif os.path.isfile(path) and path.stat().st_size > room:
                    left_out.append(path)
                elif os.path.isfile(path):
                    found.add(path)
                    room -= path.stat().st_size
                elif os.path.islink(path):
                    found.add(path)
    return found, left_out


def leads_back(path: Path) -> bool:
    """Say whether this is a link to a folder that it lies in."""
    if not os.path.islink(path):
        return False
    return os.path.realpath(path) in map(os.path.realpath, path.parents)


def _by_real_path(paths: Iterable[Path]) -> dict[Path, Path]:
    """The folders among the paths, each by its path with no link in it."""
    return {path.resolve(): path for path in paths if os.path.isdir(path) and not path.is_symlink()}


def _target_within(path: Path, folders: dict[Path, Path]) -> Path | None:
    """What a link leads to, if that is in one of the folders. It is then listed only once."""
    if not os.path.islink(path):
        return None
    real = Path(os.path.realpath(path))
    for above in (real, *real.parents):
        if above in folders:
            return folders[above] / real.relative_to(above)
    return None


def _entries(folder: Path, most: int) -> list[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        return [Path(entry.path) for entry in islice(entries, most)]
    return []


def _is_machinery(path: Path) -> bool:
    return path.name in ("__pycache__", "node_modules", ".git") or files.is_environment(path)
