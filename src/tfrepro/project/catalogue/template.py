"""The script that `tfrepro new` starts a repro from."""

import os
import re
from pathlib import Path
from textwrap import indent

from tfrepro.errors import InputError
from tfrepro.project.catalogue.loader import script_paths
from tfrepro.project.catalogue.repro import id_of

_TEMPLATE = '''\
# /// script
# dependencies = {dependencies}
#
# [tool.tfrepro]
# title = "TODO: what the user sees, in one line"
# source = "TODO: the address of the public report"
# upstream = "bug"  # or "intended", or "usage"
{signature}
# ///
"""TODO: the cause, in a few lines."""

{code}

def reproduce():
{work}

def workaround():
    """TODO: the advice, in a sentence."""
    raise NotImplementedError("TODO: do the same job in the way that avoids the bug")


if __name__ == "__main__":
    reproduce()
'''
_SIGNATURE = """\
raises = "ValueError"
match = 'TODO: a pattern that only this error matches'"""
_WORK = """\
    # Do what fails, then assert the right outcome: this must return only when the bug is absent.
    raise NotImplementedError(f"TODO: write the repro, and try it on {tf.__version__}")
"""


def filled(
    dependencies: str = '["tensorflow"]',
    signature: str = _SIGNATURE,
    code: str = "import tensorflow as tf\n",
    work: str = _WORK,
) -> str:
    """Write a draft from its TOML, the code above `reproduce`, and that function's body."""
    commented = indent(signature, "# ")
    return _TEMPLATE.format(dependencies=dependencies, signature=commented, code=code, work=work)


def path_for(folder: Path, library: str, repro_id: str) -> Path:
    """Name the file for a repro in `folder`. Raises `InputError` if a name is invalid."""
    for name in (repro_id, library):
        if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or len(name) > 100:
            example = "-".join(re.findall(r"[a-z][a-z0-9]*", name.lower()))[:60] or "lost-weights"
            raise InputError(f"{name!r} cannot be a name; use lower case, like '{example}'")
    return folder / library / f"{repro_id.replace('-', '_')}.py"


def refuse_taken_id(folder: Path, path: Path) -> None:
    """Raise `InputError` if `path` exists, or if a repro in `folder` has the id it would get."""
    for other in script_paths(folder):
        if id_of(other) == id_of(path):
            raise InputError(f"{other}: already has the id '{id_of(path)}'; choose another")
    # The search above does not enter a folder that is a symbolic link.
    if os.path.lexists(path):
        raise InputError(f"{path}: already exists", "choose another id")
