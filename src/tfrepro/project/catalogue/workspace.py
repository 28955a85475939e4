"""The files that go into a trial with a script."""

from functools import cache

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.project.catalogue.repro import Repro

LIMIT = 500 * files.MEGABYTE


@cache
def files_of(repro: Repro) -> dict[str, bytes]:
    """Read the script's helper modules, and its whole folder if they find it by `__file__`."""
    found, size = {name: text.encode() for name, text in repro.helpers.items()}, 0
    if any("__file__" in source for source in (repro.source, *repro.helpers.values())):
        for path in filter(lambda path: path.is_file(), repro.path.parent.rglob("*")):
            if (size := size + path.stat().st_size) > LIMIT:
                raise InputError(f"{repro.path}: has over 500 MB beside it; move it elsewhere")
            found.setdefault(str(path.relative_to(repro.path.parent)), path.read_bytes())
    return dict(sorted(found.items()))
