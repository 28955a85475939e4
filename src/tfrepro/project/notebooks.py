"""Reading a Jupyter or Colab notebook."""

import json
import warnings
from pathlib import Path
from typing import Any

from tfrepro import files
from tfrepro.errors import InputError

# Notebooks carry their outputs, pictures included.
LIMIT = 100 * files.MEGABYTE


def read_cells(path: Path) -> list[Any]:
    """Read the cells, as nbformat's version 4 gives them. Raises `InputError`."""
    return parse_cells(files.read_text(path, limit=LIMIT), str(path))


def parse_cells(text: str, path: str) -> list[Any]:
    """Read the cells from a notebook's text. `path` names it in errors. Raises `InputError`."""
    import nbformat  # Slow to import.

    try:
        # Editors leave out or add keys freely, so the schema is not enforced.
        data = {"nbformat": 4, "nbformat_minor": 0, "metadata": {}} | json.loads(text)
        for cell in data.get("cells", ()):
            cell.setdefault("metadata", {})
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            notebook = nbformat.convert(nbformat.reader.reads(json.dumps(data)), 4)
        json.dumps([cell.source for cell in notebook.cells], ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not a notebook: {error.msg}") from None
    except UnicodeError:
        raise InputError(f"{path}: a cell holds half of a character; retype it") from None
    except Exception:  # What nbformat raises depends on where the structure is wrong.
        raise InputError(f"{path}: not a notebook; save it again from Jupyter") from None
    for number, cell in enumerate(notebook.cells, start=1):
        # It may be the code that matters.
        if cell.get("cell_type") not in ("code", "markdown", "raw"):
            raise InputError(f"{path}: cell {number} is of no known type; save it from Jupyter")
    return list(notebook.cells)
