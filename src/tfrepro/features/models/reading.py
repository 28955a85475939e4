"""Reading the models that a user names, and the code that they need."""

import logging
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.project.catalogue.helpers import (
    ADD_ONS,
    COMPANIONS,
    imported_add_ons,
    module_files,
    read_helpers,
)
from tfrepro.project.models.formats import MODEL_SUFFIXES, Damaged, NotAModel, Origin, identify

log = logging.getLogger(__name__)

LIMIT_MB = 1000
# The files that make a folder one model: a SavedModel, or an unpacked .keras archive.
_MODEL_FOLDERS = (("saved_model.pb",), ("model.weights.h5", "config.json", "metadata.json"))
_CHECKPOINT_PART = re.compile(r"\.(index|data-\d{5}-of-\d{5})$")


@dataclass(frozen=True)
class SavedFile:
    """A model on the user's disk: a file, a folder, or the prefix of a checkpoint's files."""

    path: Path
    origin: Origin
    # Whether the user named it, and not only a folder above it.
    is_named: bool

    @property
    def name(self) -> str:
        """The last part of its path, by which Keras chooses how to read it."""
        return _name(self.path)

    def read(self) -> dict[str, bytes]:
        """Read its files, by their paths from the folder that it is in."""
        return _read(self.path)


@dataclass(frozen=True)
class OwnCode:
    """The modules that `--import` names, with the user's files that they need."""

    modules: tuple[str, ...]
    files: dict[str, bytes]
    add_ons: tuple[str, ...]
    can_build: bool
    # Where they are imported from, other than the working directory.
    folders: tuple[str, ...]


def find_models(paths: Sequence[Path]) -> list[SavedFile]:
    """Identify the named models, and those in the named folders. Raises `InputError`."""
    found: dict[str, SavedFile] = {}
    for named in map(_whole_model, paths):
        is_collection = named.is_dir() and not _is_one_model(named)
        inside = list(_below(named)) if is_collection else [named]
        for path in inside:
            try:
                model = SavedFile(path, identify(_name(path), _read(path)), not is_collection)
                found.setdefault(os.path.realpath(path), model)
            except NotAModel as error:
                if isinstance(error, Damaged) or not is_collection:
                    raise InputError(f"{path}: {error.problem}", error.remedy) from None
                log.warning("left out: %s: %s", path, error.problem)
        if not found.keys() & set(map(os.path.realpath, inside)):
            wanted = f"SavedModel, checkpoint or file that ends in {', '.join(MODEL_SUFFIXES)}"
            raise InputError(f"{named}: holds no {wanted}; name the model itself")
    return list(found.values())


def read_code(imports: Sequence[str], *, may_be_installed: bool) -> OwnCode:
    """Find each module below the working directory or its `src`. A file's path will do too."""
    modules = []
    sources: dict[str, bytes] = {}
    add_ons: set[str] = set()
    folders = set()
    can_build = False
    for text in imports:
        folder, module = _locate(text)
        folders.add(os.path.relpath(folder))
        top = module.partition(".")[0]
        helpers, imported = read_helpers(folder / "-", {top})
        add_ons.update(imported_add_ons(imported, folder))
        add_ons.update(COMPANIONS[name] for name in imported & COMPANIONS.keys())
        path = module.replace(".", "/")
        own = helpers.get(f"{path}.py", helpers.get(f"{path}/__init__.py"))
        is_installed = not helpers and (may_be_installed or top in (*ADD_ONS, *COMPANIONS))
        if own is None and not is_installed:
            raise InputError(
                f"--import: found no module '{module}' in this folder or in src/",
                "give its file's path, or install its package with --with",
            )
        can_build |= bool(re.search(r"\bbuild_model\b", own or ""))
        sources |= {name: source.encode() for name, source in helpers.items()}
        modules.append(module)
    elsewhere = tuple(sorted(folders - {os.curdir}))
    return OwnCode(tuple(modules), sources, tuple(sorted(add_ons)), can_build, elsewhere)


def read_inputs(path: Path) -> bytes:
    """Read a file that `numpy.savez` wrote. Raises `InputError`."""
    advice = "write it with numpy.savez, with one array for each input of the model"
    if not path.is_file():
        raise InputError(f"--inputs: there is no file {path}", advice)
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except zipfile.BadZipFile:
        names = []
    if not (names and all(name.endswith(".npy") for name in names)):
        raise InputError(f"--inputs: {path} is not an .npz file of arrays", advice)
    return _read(path)[_name(path)]


def _locate(text: str) -> tuple[Path, str]:
    """Give the folder to import from, and the module's name."""
    if not text.endswith(".py"):
        if not all(map(str.isidentifier, text.split("."))):
            raise InputError(
                f"--import: '{text}' is not a module's name; write it like my_project.layers"
            )
        top = text.partition(".")[0]
        return Path("src") if any(module_files(Path("src"), top)) else Path(), text
    files.read_python(path := Path(text))
    folder, parts = path.resolve().parent, [path.stem]
    while (folder / "__init__.py").exists():
        folder, parts = folder.parent, [folder.name, *parts]
    if not all(map(str.isidentifier, parts)):
        raise InputError(f"--import: Python cannot import {text} by that name; rename it")
    return folder, ".".join(parts).removesuffix(".__init__")


def _whole_model(path: Path) -> Path:
    """Go from one file of a SavedModel or of a checkpoint to the model."""
    if not (path.exists() or os.path.exists(f"{path}.index")):
        raise InputError(f"{path}: there is no such file or folder")
    if path.name == "saved_model.pb":
        return path.parent
    return Path(_CHECKPOINT_PART.sub("", str(path))) if path.is_file() else path


def _is_one_model(folder: Path) -> bool:
    return any(all((folder / name).is_file() for name in names) for names in _MODEL_FOLDERS)


def _below(top: Path) -> Iterator[Path]:
    for path in sorted(top.iterdir()):
        if path.name.startswith(".") or files.is_environment(path):
            continue
        if path.is_dir() and _is_one_model(path):
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _below(path)
        elif path.suffix.lower() in MODEL_SUFFIXES:
            yield path
        elif path.suffix == ".index" and any(top.glob("*.data-*")):
            yield path.with_suffix("")


def _name(path: Path) -> str:
    return os.path.basename(os.path.abspath(path))


def _read(path: Path) -> dict[str, bytes]:
    if path.is_dir():
        parts = {f"{_name(path)}/{p.relative_to(path)}": p for p in path.rglob("*") if p.is_file()}
    elif os.path.exists(f"{path}.index"):
        beside = (p for p in path.parent.iterdir() if _CHECKPOINT_PART.search(p.name))
        parts = {p.name: p for p in beside if _CHECKPOINT_PART.sub("", p.name) == path.name}
    else:
        parts = {path.name: path} if path.is_file() else {}
    try:
        if sum(part.stat().st_size for part in parts.values()) > LIMIT_MB * files.MEGABYTE:
            raise InputError(
                f"{path}: is over {LIMIT_MB:,} MB, too much to copy for each trial",
                "load it in a script, and give that to `tfrepro run --in-place`",
            )
        return {name: part.read_bytes() for name, part in parts.items()}
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}") from None
