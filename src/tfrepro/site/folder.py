"""Writing the site into a folder without harming anything else that is there."""

import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.hashing import digest

# Lists what the last build wrote, which is all that the next may replace or remove. A line has a
# file's name, a tab, and a hash of its text. The hash matters because `rm out/*` leaves this file.
MANIFEST = ".tfrepro-site"
# tfrepro 0.1.0 listed names alone.
_ANY_TEXT = ""


def write_folder(out: Path, pages: Mapping[str, str]) -> None:
    """Write the site's files and remove its outdated ones. Refuse to overwrite any other file."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: is a file; name a folder for the site")
    manifest = out / MANIFEST
    earlier = files.read_text(manifest).splitlines() if manifest.exists() else []
    ours = _still_as_written(out, earlier)
    for name in sorted(pages.keys() - ours):
        if os.path.lexists(out / name):
            raise InputError(
                f"{out / name}: was not written by tfrepro, or has been edited since",
                "name an empty folder, or move that file away",
            )

    # Listed before they are written, so that an interrupted build can be run again.
    lines = [f"{name}\t{digest(text)}" for name, text in pages.items()]
    files.write_text(manifest, "\n".join(sorted({*earlier, *lines})))
    for name, text in pages.items():
        (out / name).parent.mkdir(exist_ok=True)
        partial = files.partial_path(out / name)
        partial.write_bytes(text.encode())
        partial.replace(out / name)
    for name in ours - pages.keys():
        if out.resolve() in (out / name).resolve().parents:
            (out / name).unlink()
    files.write_text(manifest, "\n".join(sorted(lines)))


def _still_as_written(out: Path, manifest_lines: list[str]) -> set[str]:
    """Name the listed files that are there, and hold what a build wrote."""
    hashes = defaultdict(set)
    for line in manifest_lines:
        name, _, written = line.partition("\t")
        hashes[name].add(written)
    found = set()
    for name, written_hashes in hashes.items():
        if (out / name).is_file():
            text = (out / name).read_bytes().decode(errors="replace")
            if _ANY_TEXT in written_hashes or digest(text) in written_hashes:
                found.add(name)
    return found
