"""Writing the site into a folder without harming anything else that is there."""

from collections.abc import Mapping
from pathlib import Path

from tfrepro import files
from tfrepro.errors import InputError

# Lists what the last build wrote, which is all that the next may replace or remove.
MANIFEST = ".tfrepro-site"


def write_folder(out: Path, pages: Mapping[str, str]) -> None:
    """Write the site's files and remove its outdated ones. Refuse to overwrite any other file."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: is a file; name a folder for the site")
    manifest = out / MANIFEST
    ours = set(files.read_text(manifest).splitlines()) if manifest.exists() else set()
    for name in pages.keys() - ours:
        if (out / name).exists():
            raise InputError(f"{out / name}: was not written by tfrepro; name an empty folder")

    # Listed before they are written, so that an interrupted build can be run again.
    files.write_text(manifest, "\n".join(sorted(ours | pages.keys())))
    for name, text in pages.items():
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_text(text, encoding="utf-8")
    for name in ours - pages.keys():
        if out.resolve() in (out / name).resolve().parents:
            (out / name).unlink(missing_ok=True)
    files.write_text(manifest, "\n".join(sorted(pages)))
