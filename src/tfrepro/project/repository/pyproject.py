"""What `pyproject.toml` says that a project and its tests need."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import tomli
from packaging.utils import canonicalize_name
from pydantic import BaseModel, Field

from tfrepro import files, formats
from tfrepro.errors import InputError

# The usual names of an extra or a group for tests. The second kind serves if there is no first.
_FOR_TESTS, _FOR_DEVELOPERS = r"(unit-?)?test(s|ing)?", r"dev(el(op(ment)?)?)?"

_PoetryTable = dict[str, str | dict[str, Any] | list[dict[str, Any]]]


class _Project(BaseModel):
    name: str = ""
    requires_python: str | None = Field(None, alias="requires-python")
    dependencies: list[str] = []
    extras: dict[str, list[str]] = Field({}, alias="optional-dependencies")


class _PoetryGroup(BaseModel):
    dependencies: _PoetryTable = {}


class _Poetry(_PoetryGroup):
    dev: _PoetryTable = Field({}, alias="dev-dependencies")
    group: dict[str, _PoetryGroup] = {}
    is_package: bool = Field(True, alias="package-mode")


class _Uv(BaseModel):
    dev: list[str] = Field([], alias="dev-dependencies")
    package: bool = True


class _Tools(BaseModel):
    poetry: _Poetry | None = None
    uv: _Uv = _Uv.model_validate({})


class _File(BaseModel):
    project: _Project | None = None
    build_system: Annotated[dict[str, Any] | None, Field(alias="build-system")] = None
    groups: dict[str, list[str | dict[str, str]]] = Field({}, alias="dependency-groups")
    tool: _Tools = _Tools()


@dataclass(frozen=True)
class Metadata:
    """A package's own needs. As in a wheel, those of an extra are marked with its name."""

    name: str = ""
    requires: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    requires_python: str | None = None


@dataclass(frozen=True)
class Pyproject:
    """What can be read without building the project."""

    metadata: Metadata = Metadata()
    # From its dependency groups.
    for_tests: tuple[str, ...] = ()
    is_package: bool = False


def for_tests(names: Iterable[str]) -> list[str]:
    """Pick the extras, groups or kinds of requirements file that tests need."""
    listed = list(names)
    found = (
        [name for name in listed if re.fullmatch(pattern, canonicalize_name(name))]
        for pattern in (_FOR_TESTS, _FOR_DEVELOPERS)
    )
    return next(filter(None, found), [])


def read_pyproject(path: Path) -> Pyproject:
    """Read the file, if it exists. Raises `InputError` if it is broken."""
    if not path.is_file():
        return Pyproject()
    text = files.read_text(path)
    try:
        data = formats.validate(_File, tomli.loads(text), lambda _: str(path))
    except tomli.TOMLDecodeError as error:
        problem = formats.whitespace_problem(text, error.lineno) or error.msg
        raise InputError(f"{path}:{error.lineno}: not TOML: {problem}", "mend that line") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply") from None
    project, poetry = data.project or _Project.model_validate({}), data.tool.poetry
    requires = [*project.dependencies]
    requires += [_for_extra(r, extra) for extra, listed in project.extras.items() for r in listed]
    groups = {name: list(_group(name, data.groups, path)) for name in for_tests(data.groups)}
    groups.setdefault("dev", []).extend(data.tool.uv.dev)
    if poetry:
        requires += _from_poetry(poetry.dependencies)
        for name, table in [
            ("dev", poetry.dev),
            *((n, g.dependencies) for n, g in poetry.group.items()),
        ]:
            groups.setdefault(name, []).extend(_from_poetry(table))
    declined = not data.tool.uv.package or (poetry is not None and not poetry.is_package)
    return Pyproject(
        Metadata(project.name, tuple(requires), tuple(project.extras), project.requires_python),
        tuple(r for name in for_tests(n for n in groups if groups[n]) for r in groups[name]),
        is_package=bool(data.project or data.build_system or poetry) and not declined,
    )


def _for_extra(requirement: str, extra: str) -> str:
    wanted, _, marker = requirement.partition(";")
    return f"{wanted} ; {f'({marker}) and ' * bool(marker)}extra == {extra!r}"


def _group(
    name: str, groups: Mapping[str, list[str | dict[str, str]]], path: Path
) -> Iterator[str]:
    """Yield a dependency group's requirements, with those of the groups that it includes."""
    others = {str(canonicalize_name(n)): listed for n, listed in groups.items()}
    if (entries := others.pop(canonicalize_name(name), None)) is None:
        raise InputError(f"{path}: the group '{name}' is missing, or includes itself; mend that")
    for entry in entries:
        if isinstance(entry, str):
            yield entry
        else:
            yield from _group(entry.get("include-group", ""), others, path)


def _from_poetry(table: _PoetryTable) -> Iterator[str]:
    for name, entry in table.items():
        for each in entry if isinstance(entry, list) else [entry]:
            given = {"version": each} if isinstance(each, str) else each
            if address := next(
                (given[key] for key in ("git", "url", "path") if key in given), None
            ):
                yield f"{name} @ {address}"
            elif name != "python" and not given.get("optional"):
                extras = f"[{','.join(given['extras'])}]" if given.get("extras") else ""
                bounds = _poetry_bounds(str(given.get("version", "*")))
                yield f"{name}{extras}{bounds} ; {_poetry_markers(given)}".removesuffix(" ; ")


def _poetry_markers(given: Mapping[str, Any]) -> str:
    markers = [f"({given['markers']})"] if "markers" in given else []
    markers += [f"sys_platform == {given['platform']!r}"] if "platform" in given else []
    pythons = re.findall(r"([<>=!~]+)\s*([\d.*]+)", _poetry_bounds(str(given.get("python", "*"))))
    for operator, version in pythons:
        name = "python_full_version" if version.count(".") > 1 else "python_version"
        markers.append(f"{name} {operator} {version!r}")
    return " and ".join(markers)


def _poetry_bounds(text: str) -> str:
    """Turn Poetry's `^1.2` and `~1.2` into specifiers. Alternatives, which pip lacks, allow all."""
    if text.strip() == "*" or "|" in text:
        return ""
    if not (found := re.fullmatch(r"([\^~])\s*(\d+(?:\.\d+)*)(\S*)", text.strip())):
        return f"=={text}" if text[:1].isdigit() else text
    parts = list(map(int, found[2].split(".")))
    first_not_zero = next((i for i, part in enumerate(parts) if part), len(parts) - 1)
    raised = first_not_zero if found[1] == "^" else min(1, len(parts) - 1)
    return f">={found[2]}{found[3]},<{'.'.join(map(str, [*parts[:raised], parts[raised] + 1]))}"
