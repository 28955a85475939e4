"""Reading the TOML files of other tools, of which only some keys matter here."""

import os
from pathlib import Path
from typing import TypeVar

import tomli
from pydantic import BaseModel, ConfigDict

from tfrepro import files, formats
from tfrepro.errors import InputError

# Lock files list every wheel of every package.
SIZE_LIMIT = 20 * files.MEGABYTE


class Table(BaseModel):
    """A table whose keys have hyphens where its fields have underscores. Other keys are ignored."""

    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"), defer_build=True)


TableT = TypeVar("TableT", bound=BaseModel)


def read_toml(path: Path, table: type[TableT]) -> TableT:
    """Read a file, or give an empty table if there is none. Raises `InputError` if it is broken."""
    text = files.read_text(path, limit=SIZE_LIMIT) if os.path.isfile(path) else ""
    try:
        return formats.validate(table, tomli.loads(text), lambda _: str(path))
    except tomli.TOMLDecodeError as error:
        problem = formats.whitespace_problem(text, error.lineno) or error.msg
        raise InputError(f"{path}:{error.lineno}: not TOML: {problem}", "mend that line") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply") from None
