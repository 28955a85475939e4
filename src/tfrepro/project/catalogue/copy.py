"""Reading the user's files into a copy that keeps their symbolic links and their permissions.

No link in the copy points outside it. So a trial cannot write into the user's folders through a
link, and a container sees the same files as a local process. A link to something outside is
replaced by its target's content.
"""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tfrepro.project.catalogue.copying import leads_back
from tfrepro.worker.protocol import USUAL_MODE


@dataclass(frozen=True)
class Copy:
    """Part of a folder, by relative paths, in the form that a `Trial` takes."""

    # A name that ends in "/" is a folder. No name leads through one of `links`.
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    # What each link points to, relative to the link's folder.
    links: dict[str, str] = field(default_factory=dict)
    # The permissions of the files that do not have `USUAL_MODE`.
    modes: dict[str, int] = field(default_factory=dict)


def read_copy(root: Path, paths: Iterable[Path]) -> Copy:
    """Read the paths, which lie under `root`. A folder's content is read only if it is listed."""
    copy = Copy()
    real_root = root.resolve()
    for path in sorted(set(paths)):
        # Skip an unreadable file: the script could not have read the original either.
        with suppress(OSError):
            place = _follow(real_root / path.relative_to(root), real_root, copy.links)
            name = place.relative_to(real_root).as_posix()
            if place == real_root or name in copy.links or leads_back(place):
                continue
            if place.is_dir():
                copy.files[f"{name}/"] = b""
            elif place.is_file():
                copy.files[name] = place.read_bytes()
                # The trial owns its copy, so it needs the owner's permission to read.
                mode = (place.stat().st_mode & 0o777) | stat.S_IRUSR
                if mode != USUAL_MODE:
                    copy.modes[name] = mode
    return copy


def _follow(path: Path, root: Path, links: dict[str, str], seen: tuple[Path, ...] = ()) -> Path:
    """Resolve a path's links within `root`, add them to `links`, and return where they end."""
    if path == root:
        return root
    place = _follow(path.parent, root, links, seen) / path.name
    if place in seen or not place.is_symlink():
        return place
    real = Path(os.path.realpath(place))
    target = Path(os.path.normpath(place.parent / place.readlink()))
    # Keep a link to another link as it is, unless its target lies outside or resolves elsewhere.
    if not target.is_relative_to(root) or Path(os.path.realpath(target)) != real:
        target = real
    if not target.is_relative_to(root):
        return place
    links[place.relative_to(root).as_posix()] = os.path.relpath(target, place.parent)
    return _follow(target, root, links, (*seen, place))
