"""What conda's `environment.yml` asks for."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from tfrepro import files, formats
from tfrepro.errors import InputError
from tfrepro.project.requirements import Wanted

NAMES = ("environment.yml", "environment.yaml")


class _File(BaseModel):
    channels: list[str] | None = None
    dependencies: list[str | dict[str, list[str] | None]] | None = None


@dataclass(frozen=True)
class CondaFile:
    """An environment's conda packages, as conda's own specs, and what its `pip:` list adds."""

    path: Path
    channels: list[str]
    specs: list[str]
    from_pip: Wanted


def read_conda_file(path: Path, reader: type[Wanted] = Wanted) -> CondaFile:
    """Read an `environment.yml`, with `reader` for its `pip:` list. Raises `InputError`."""
    try:
        content = YAML(typ="safe").load(files.read_text(path).replace("\xa0", " "))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}:{mark.line + 1}" if mark else str(path)
        raise InputError(f"{place}: not YAML", "mend that line") from None
    data = formats.validate(_File, content or {}, lambda _: str(path))
    specs, from_pip = [], reader(path.parent)
    for entry in data.dependencies or ():
        if isinstance(entry, str):
            specs.append(entry)
            continue
        for line in entry.get("pip") or ():
            try:
                from_pip.add_line(line.replace("-r file:", "-r "), path.parent)
            except ValueError as error:
                raise InputError(f"{path}: {error}") from None
    return CondaFile(path, data.channels or [], specs, from_pip)
