"""Listing files to copy into a trial, within limits that keep a huge folder from slowing it."""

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


def whole(named: Iterable[Path], script: Path) -> set[Path]:
    """List the named paths, and all that is below them. Raises `InputError` past the limits."""
    found: set[Path] = set()
    size = 0
    for top in named:
        waiting = [top]
        while waiting:
            if (path := waiting.pop()) in found or _is_machinery(path):
                continue
            if path.is_file():
                found.add(path)
                size += path.stat().st_size
            elif path.is_dir() and not _leads_back(path):
                found.add(path)
                waiting += _entries(path, NAMED_FILES + 1)
            if len(found) + len(waiting) > NAMED_FILES or size > NAMED_MB * files.MEGABYTE:
                raise InputError(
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
    for top in folders:
        waiting.append(top)
        while waiting:
            if (folder := waiting.popleft()).resolve() in visited:
                continue
            visited.add(folder.resolve())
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
                if path.is_dir():
                    waiting.append(path)
                elif path.is_file() and path.stat().st_size > room:
                    left_out.append(path)
                elif path.is_file():
                    found.add(path)
                    room -= path.stat().st_size
    return found, left_out


def _leads_back(path: Path) -> bool:
    """Whether this is a link to a folder that it lies in."""
    return path.is_symlink() and path.resolve() in (above.resolve() for above in path.parents)


def _entries(folder: Path, most: int) -> list[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        return [Path(entry.path) for entry in islice(entries, most)]
    return []


def _is_machinery(path: Path) -> bool:
    return path.name in ("__pycache__", "node_modules", ".git") or files.is_environment(path)
