"""Finding the scripts to run in a folder of the user's."""

import ast
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.project.catalogue.code import try_parse
from tfrepro.project.catalogue.copying import leads_back
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.catalogue.script import read_script
from tfrepro.worker.programs import is_named_like_tests, is_program
from tfrepro.worker.protocol import Runner

SUFFIXES = (".py", ".ipynb")
# These configure a project, and are not scripts to run.
_NOT_CHECKS = ("setup.py", "noxfile.py", "conftest.py")


def checks_in(folder: Path) -> list[Repro]:
    """Read a folder's scripts, without the modules that exist only to be imported.

    A module is left out only if running it could show nothing new: either it only defines things,
    or a script that does run is sure to import it. Raises `InputError`.
    """
    paths = dict.fromkeys(Path(os.path.realpath(path)) for path in _script_paths(folder))
    found = list(map(read_script, paths))
    modules = _modules_among(found)
    imported = set()
    for repro in found:
        if repro not in modules:
            imported |= _always_imported(repro)
    redundant = {module for module in modules if module.idle or module.path in imported}
    return [repro for repro in found if repro not in redundant]


def _script_paths(folder: Path, *, is_private: bool = False) -> Iterator[Path]:
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be read ({error.strerror}), and may hold scripts",
            "allow reading it, or name the scripts to run",
        ) from None
    for path in entries:
        if path.name.startswith(".") or path.name in _NOT_CHECKS:
            continue
        is_kept_private = is_private or path.name.startswith("_")
        if os.path.isdir(path):
            if not (files.is_environment(path) or leads_back(path)):
                yield from _script_paths(path, is_private=is_kept_private)
        # pytest collects a file of tests even where its name, or its folder's, is private.
        elif path.suffix.lower() in SUFFIXES and (
            is_named_like_tests(path.name) or not is_kept_private
        ):
            yield path


def _modules_among(repros: Sequence[Repro]) -> set[Repro]:
    """Find the files that another file may import, and that have no tests or main block."""
    helpers = {repro.path.parent / name for repro in repros for name in repro.helpers}
    named_in_imports = set()
    for repro in repros:
        for line in re.findall(r"(?m)^\s*(?:from|import) .*", repro.source):
            named_in_imports.update(re.findall(r"\w+", line))
    modules = set()
    for repro in repros:
        if repro.runner is not Runner.PYTHON or is_program(repro.tree) or not repro.is_plain:
            continue
        if repro.path in helpers or (repro.idle and repro.path.stem in named_in_imports):
            modules.add(repro)
    return modules


def _always_imported(repro: Repro) -> set[Path]:
    """Find the helper modules that top-level imports reach, directly or through other helpers."""
    reached: set[str] = set()
    waiting: list[tuple[ast.Module, Sequence[str]]] = [(repro.tree, ())]
    while waiting:
        for name in _files_imported(*waiting.pop()):
            if name in repro.helpers and name not in reached:
                reached.add(name)
                if tree := try_parse(repro.helpers[name]):
                    waiting.append((tree, name.split("/")[:-1]))
    return {repro.path.parent / name for name in reached}


def _files_imported(tree: ast.Module, package: Sequence[str]) -> Iterator[str]:
    """Yield every path that the top-level imports of a module in `package` could refer to."""
    for node in tree.body:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        start: list[str] = []
        if isinstance(node, ast.ImportFrom):
            if node.level:
                start += package[: len(package) + 1 - node.level]
            if node.module:
                start += node.module.split(".")
        for alias in node.names:
            parts = [*start, *alias.name.split(".")]
            for depth in range(1, len(parts) + 1):
                stem = "/".join(parts[:depth])
                yield from (f"{stem}.py", f"{stem}/__init__.py")
