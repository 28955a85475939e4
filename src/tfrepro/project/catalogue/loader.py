"""The repros in a suite's `repros/` folder, and the ones that a command line names."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tfrepro import files
from tfrepro.errors import InputError, suggest
from tfrepro.project.catalogue.folder import SUFFIXES, checks_in
from tfrepro.project.catalogue.repro import Repro, id_of
from tfrepro.project.catalogue.script import read_script

DEFAULT_LIBRARY = "general"


@dataclass(frozen=True)
class Catalogue:
    """The repros by id. A file that cannot be read stops only the commands that need it."""

    repros: dict[str, Repro]
    broken: dict[Path, InputError]

    def select(self, targets: Sequence[str]) -> list[Repro]:
        """Find the repros for some ids, files and folders; all of them when none is named."""
        if not targets and self.broken:
            raise next(iter(self.broken.values()))
        if not targets:
            return list(self.repros.values())
        by_path = {}
        for target in targets:
            for repro in self._find(target):
                by_path[repro.path] = repro
        return _with_distinct_ids(list(by_path.values()))

    def _find(self, target: str) -> list[Repro]:
        path, wanted = Path(target).resolve(), target.replace("_", "-")
        for file, error in self.broken.items():
            if id_of(file) == wanted or file.resolve().is_relative_to(path):
                raise error
        if wanted in self.repros:
            return [self.repros[wanted]]
        if inside := [r for r in self.repros.values() if r.path.resolve().is_relative_to(path)]:
            return inside
        if path.is_file():
            return [read_script(path)]
        if path.is_dir():
            if not (found := checks_in(path)):
                raise InputError(f"{target}: holds no scripts")
            return found
        if path.suffix.lower() in SUFFIXES or "/" in target:
            beside = [file.name for suffix in SUFFIXES for file in path.parent.glob(f"*{suffix}")]
            advice = suggest(path.name, beside) if beside else "check the path"
            raise InputError(f"{target}: no such file; {advice}")
        raise InputError(f"no repro or file '{target}'; {suggest(id_of(path), self.repros)}")


def load_catalogue(folder: Path) -> Catalogue:
    """Read every repro, in order of id. A plain file that another imports is not a repro."""
    scripts, broken = [], {}
    for path in script_paths(folder):
        library, *below = path.relative_to(folder).parts
        try:
            scripts.append(read_script(path, library if below else DEFAULT_LIBRARY))
        except InputError as error:
            broken[path] = error
    repros: dict[str, Repro] = {}
    for repro in sorted(_without_helpers(scripts), key=lambda repro: repro.id):
        if not re.fullmatch(r"\w[\w.-]*", repro.id):
            problem = "an id is letters, digits and '_'; rename the file"
        elif repro.id in repros:
            problem = f"has the same id as {repros[repro.id].path}; rename one"
        else:
            repros[repro.id] = repro
            continue
        broken[repro.path] = InputError(f"{repro.path}: {problem}")
    return Catalogue(repros, broken)


def script_paths(folder: Path) -> list[Path]:
    """List the scripts and notebooks at any depth, without hidden and private ones."""
    found = []
    for parent, folders, names in os.walk(folder):
        to_enter = []
        for name in (*folders, *names):
            path = Path(parent, name)
            if name.startswith((".", "_")):
                continue
            if name in folders and not files.is_environment(path):
                to_enter.append(name)
            if path.suffix.lower() in SUFFIXES and name != "conftest.py":
                found.append(path)
        folders[:] = to_enter
    return sorted(found)


def _with_distinct_ids(repros: list[Repro]) -> list[Repro]:
    """Tell the user's files of the same name apart, as `a/train.py` and `b/train.py`."""
    counts = Counter(repro.id for repro in repros)
    clashing = [repro.path for repro in repros if counts[repro.id] > 1]
    if not clashing:
        return repros
    shared = os.path.commonpath(clashing)
    renamed = []
    for repro in repros:
        if repro.path in clashing and not repro.library:
            repro = replace(repro, id=str(repro.path.relative_to(shared)))
        renamed.append(repro)
    return renamed


def _without_helpers(repros: Sequence[Repro]) -> list[Repro]:
    helpers = {repro.path.parent / name for repro in repros for name in repro.helpers}
    return [repro for repro in repros if not (repro.is_plain and repro.path in helpers)]
