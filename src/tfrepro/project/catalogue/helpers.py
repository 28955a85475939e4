"""The user's own modules: those that a script imports from beside it, and those further off."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.project.catalogue.code import try_parse
from tfrepro.project.catalogue.forking import imported_modules

# Beyond this many, they are still copied into a trial, but not read.
MAX_HELPERS = 500
COMPANIONS = {
    "keras_tuner": "keras-tuner",
    "kerastuner": "keras-tuner",
    "tensorflow_hub": "tensorflow-hub",
    "tensorflow_federated": "tensorflow-federated",
}
# Installed for a script that imports them, unless it has a module of that name beside it.
ADD_ONS = (
    *("tensorflow_probability", "tensorflow_addons", "tensorflow_text", "tensorflow_io"),
    *("tensorflow_model_optimization", "tf2onnx", "scikeras", "transformers"),
)
# A file of such a name beside a script must not stand in for what is being tested.
ALWAYS_INSTALLED = ("tensorflow", "keras", "tf_keras", "numpy", *COMPANIONS)
_PROJECT_MARKS = (".git", "pyproject.toml", "setup.py", "setup.cfg")


def read_helpers(path: Path, imports: set[str]) -> tuple[dict[str, str], set[str]]:
    """Read the modules beside a script that it imports, however indirectly, and all imports."""
    helpers: dict[str, str] = {}
    imports, waiting = set(imports), sorted(imports)
    for module in waiting:
        if module in (*ALWAYS_INSTALLED, path.stem) or module in sys.stdlib_module_names:
            continue
        for file in sorted(islice(module_files(path.parent, module), MAX_HELPERS - len(helpers))):
            # A package may hold a broken file that nothing imports.
            with suppress(InputError):
                source = helpers[file.relative_to(path.parent).as_posix()] = files.read_python(file)
                found = imported_modules(tree) if (tree := try_parse(source)) else set()
                waiting += sorted(found - imports)
                imports |= found
    return helpers, imports


def imported_add_ons(imports: set[str], folder: Path) -> tuple[str, ...]:
    """Name the packages of the add-ons that a script in `folder` imports."""
    modules = sorted(imports & set(ADD_ONS))
    return tuple(m.replace("_", "-") for m in modules if not any(module_files(folder, m)))


def module_files(folder: Path, module: str) -> Iterator[Path]:
    """Yield the source files of a top-level module or package in `folder`."""
    if (single := folder / f"{module}.py").is_file():
        yield single
    elif (package := folder / module).is_dir():
        # It may be a folder of data that only shares the name.
        yield from (path for path in islice(package.rglob("*"), 20_000) if path.suffix == ".py")


def find_own(module: str, script: Path) -> str | None:
    """Find the folder of the user's tree that holds `module`, relative to the working directory."""
    above = list(islice(script.parents, 5))
    marked = (i for i, f in enumerate(above) if any((f / m).exists() for m in _PROJECT_MARKS))
    tree = [f for f in above[: next(marked, 1) + 1] if f != f.parent]
    for folder in dict.fromkeys([*tree, Path.cwd()]):
        with suppress(OSError):
            below = sorted(child for child in islice(folder.iterdir(), 200) if child.is_dir())
            for place in (folder, *below):
                if (place / f"{module}.py").is_file() or any(place.glob(f"{module}/*.py")):
                    return os.path.relpath(place)
    return None
