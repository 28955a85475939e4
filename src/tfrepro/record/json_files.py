"""Reading and writing any of the JSON files under `results/`."""

import json
from pathlib import Path

from pydantic import BaseModel

from tfrepro import files, formats
from tfrepro.errors import InputError
from tfrepro.formats import ModelT

# The newest value of a file's `format` key that can be read.
FORMAT = 1
SIZE_LIMIT = 200 * files.MEGABYTE
_ADVICE = "restore it from version control, or move it away if tfrepro did not write it"


def read_file(path: Path, model: type[ModelT]) -> ModelT:
    """Read a JSON file into `model`. Raises `InputError` if it is damaged or too new."""
    try:
        data = json.loads(files.read_text(path, limit=SIZE_LIMIT))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not JSON: {error.msg}", _ADVICE) from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply", _ADVICE) from None
    formats.check_format_version(data, FORMAT, str(path))
    return formats.validate(model, data, lambda _: str(path))


def render(record: BaseModel) -> str:
    """Write a record as the JSON of its file, leaving out default values."""
    return record.model_dump_json(indent=1, exclude_defaults=True) + "\n"
