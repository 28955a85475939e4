"""The script that `tfrepro new` starts a repro from."""

import re
from pathlib import Path

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.project.catalogue.loader import script_paths
from tfrepro.project.catalogue.repro import id_of

TEMPLATE = '''\
# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "TODO: what the user sees, in one line"
# source = "TODO: the address of the public report"
# upstream = "bug"  # or "intended", or "usage"
# raises = "ValueError"
# match = 'TODO: a pattern that only this error matches'
# ///
"""TODO: the cause, in a few lines."""

import tensorflow as tf


def reproduce():
    # Do what fails, then assert the right outcome: this must return only when the bug is absent.
    raise NotImplementedError(f"TODO: write the repro, and try it on {tf.__version__}")


def workaround():
    """TODO: the advice, in a sentence."""
    raise NotImplementedError("TODO: do the same job in the way that avoids the bug")


if __name__ == "__main__":
    reproduce()
'''


def create(folder: Path, library: str, repro_id: str) -> Path:
    """Write the template as a new repro in `folder`, and return its path."""
    for name in (repro_id, library):
        if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or len(name) > 100:
            example = "-".join(re.findall(r"[a-z][a-z0-9]*", name.lower()))[:60] or "lost-weights"
            raise InputError(f"{name!r} cannot be a name; use lower case, like '{example}'")
    path = folder / library / f"{repro_id.replace('-', '_')}.py"
    if taken := [other for other in script_paths(folder) if id_of(other) == id_of(path)]:
        raise InputError(f"{taken[0]}: already has the id '{id_of(path)}'; choose another")
    files.write_text(path, TEMPLATE)
    return path
