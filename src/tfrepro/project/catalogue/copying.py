"""Listing the files to copy into a trial, within limits that keep a huge folder from slowing it.

Files that the script *names* must all be copied. Files that are merely *nearby* are copied while
there is room. A listing holds each symbolic link as well as its target. `copy.py` reads what is
listed.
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
_MAX_ENTRIES_READ = 50_000


class TooMuchToCopy(InputError):
    """The files that a script names are over the limits."""


def list_named(named: Iterable[Path], script: Path) -> set[Path]:
    """List the named paths, and all that is below them. Raises `InputError` past the limits."""
    found: set[Path] = set()
    size = 0
    named = list(named)
    folders = _by_real_path(named)
    for top in named:
        waiting = [top]
        while waiting:
            if (path := waiting.pop()) in found or _is_never_copied(path):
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


def list_nearby(folders: Sequence[Path], copied: set[Path]) -> tuple[set[Path], list[Path]]:
    """List the folders' contents while there is room, nearest first. Also return what is left."""
    found: set[Path] = set()
    left_out, visited, waiting = [], set(), deque[Path]()
    room, entries_read = NEARBY_MB * files.MEGABYTE, 0
    real_folders = _by_real_path(folders)
    for top in folders:
        waiting.append(top)
        while waiting:
            if (folder := waiting.popleft()) in visited:
                continue
            visited.add(folder)
            most = NEARBY_FILES - len(found)
            entries = _entries(folder, most + 1) if entries_read < _MAX_ENTRIES_READ else None
            entries_read += len(entries or ()) + 1
            # Copy all of a folder or none of it: a script would take half a data set for the whole.
            if entries is None or len(entries) > most:
                left_out.append(folder)
                continue
            found.add(folder)
            for path in sorted(entries):
                if path in copied or path.name.startswith(".") or _is_never_copied(path):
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
    """Say whether this is a link to one of its own parent folders, which would loop for ever."""
    if not os.path.islink(path):
        return False
    return os.path.realpath(path) in map(os.path.realpath, path.parents)


def _by_real_path(paths: Iterable[Path]) -> dict[Path, Path]:
    """Map the resolved path of each real folder among `paths` to the path as it was given."""
    return {path.resolve(): path for path in paths if os.path.isdir(path) and not path.is_symlink()}


def _target_within(path: Path, folders: dict[Path, Path]) -> Path | None:
    """Return a link's target if that lies in one of the folders, so that it is listed only once."""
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


def _is_never_copied(path: Path) -> bool:
    return path.name in ("__pycache__", "node_modules", ".git") or files.is_environment(path)
