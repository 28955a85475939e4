"""What `pyproject.toml` says that a project and its tests need."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from packaging.dependency_groups import resolve_dependency_groups
from pydantic import Field

from tfrepro.errors import InputError
from tfrepro.formats import package_name
from tfrepro.project import uv_tables
from tfrepro.project.package_sources import PackageSources
from tfrepro.project.repository import hatch, pdm, poetry
from tfrepro.project.repository.groups import for_tests
from tfrepro.project.requirements import Places, Wanted, with_marker
from tfrepro.project.toml_files import Table, read_toml


class _Project(Table):
    name: str = ""
    requires_python: str | None = None
    dependencies: list[str] = []
    optional_dependencies: dict[str, list[str]] = {}


class _Tools(Table):
    uv: uv_tables.UvTable = Field(default_factory=uv_tables.UvTable)
    poetry_table: poetry.PoetryTable | None = Field(None, alias="poetry")
    pdm_table: pdm.PdmTable = Field(default_factory=pdm.PdmTable, alias="pdm")
    hatch_table: hatch.HatchTable = Field(default_factory=hatch.HatchTable, alias="hatch")
    pytest: dict[str, Any] = {}


class _File(Table):
    project: _Project | None = None
    build_system: dict[str, Any] | None = None
    dependency_groups: dict[str, list[str | dict[str, str]]] = {}
    tool: _Tools = Field(default_factory=_Tools)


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
    # What the tests need beside the project, and the sources of all packages.
    listed: Wanted = field(default_factory=Wanted)
    # The project's extras that its settings for tests ask for.
    extras: tuple[str, ...] = ()
    is_package: bool = False
    # Whether pytest's settings are in `[tool.pytest]`, which only pytest 9 and later read.
    needs_pytest_9: bool = False


def read_pyproject(folder: Path) -> Pyproject:
    """Read a project's `pyproject.toml`, if it has one. Raises `InputError` if it is broken."""
    path = folder / "pyproject.toml"
    data = read_toml(path, _File)
    environments = _hatch_environments(data, folder)
    environment = hatch.environment_for_tests(environments) or hatch.Environment()
    with _blaming(path):
        metadata, sources = _read_package(data, folder)
        listed = Wanted(folder, sources=sources)
        listed.add(_read_groups(data, environment, folder))
        limits = [*data.tool.uv.constraint_dependencies, *data.tool.uv.override_dependencies]
        listed.add_as_constraints(_read_list(limits, folder))
        names = map(package_name, (*metadata.requires, *listed.named))
        listed.sources += pdm.indexes_of(data.tool.pdm_table, list(names), folder)

    workspace = uv_tables.find_workspace(folder)
    if workspace and workspace.root == folder and data.project is None:
        # A root that is no project stands for all of its members.
        listed.named += workspace.members
    poetry_table = data.tool.poetry_table
    is_declined = not (data.tool.uv.package and data.tool.pdm_table.distribution)
    is_declined |= poetry_table is not None and not poetry_table.package_mode
    return Pyproject(
        metadata,
        listed,
        tuple(environment.features),
        is_package=bool(data.project or data.build_system or poetry_table) and not is_declined,
        needs_pytest_9=bool(data.tool.pytest.keys() - {"ini_options"}),
    )


def sources_in_all_groups(folder: Path) -> PackageSources:
    """Read the sources that any group or environment names, for tests or not."""
    path = folder / "pyproject.toml"
    data = read_toml(path, _File)
    lists: list[Iterable[object]] = [
        *data.dependency_groups.values(),
        *data.tool.pdm_table.dev_dependencies.values(),
        data.tool.uv.dev_dependencies,
    ]
    places = Places(folder)
    with _blaming(path):
        for entries in lists:
            for entry in entries:
                if isinstance(entry, str):
                    places.add_line(pdm.with_project_root(entry, folder), folder)
        if table := data.tool.poetry_table:
            for group in poetry.groups_of(table, folder).values():
                places.add(group)
        for environment in _hatch_environments(data, folder).values():
            places.add(hatch.places_of(environment, folder))
    return places.sources


def declared_name(folder: Path) -> str:
    """Read a package's name from its `pyproject.toml`. It is empty if only a build can tell."""
    data = read_toml(folder / "pyproject.toml", _File)
    if data.project and data.project.name:
        return data.project.name
    return data.tool.poetry_table.name if data.tool.poetry_table else ""


def sources_of_dependency(folder: Path) -> PackageSources:
    """Read where a project that another depends on takes its own dependencies from."""
    path = folder / "pyproject.toml"
    data = read_toml(path, _File)
    with _blaming(path):
        metadata, sources = _read_package(data, folder)
        names = list(map(package_name, metadata.requires))
        return sources + pdm.indexes_of(data.tool.pdm_table, names, folder)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: {error}") from None


def _hatch_environments(data: _File, folder: Path) -> dict[str, hatch.Environment]:
    return data.tool.hatch_table.envs | read_toml(folder / "hatch.toml", hatch.HatchTable).envs


def _read_package(data: _File, folder: Path) -> tuple[Metadata, PackageSources]:
    project = data.project or _Project()
    name, requires_python = project.name, project.requires_python
    own = _read_list(project.dependencies, folder)
    for extra, texts in project.optional_dependencies.items():
        of_extra = _read_list(texts, folder)
        own.named += [with_marker(text, f"extra == {extra!r}") for text in of_extra.named]
        own.sources += of_extra.sources
    if table := data.tool.poetry_table:
        name = name or table.name
        requires_python = requires_python or poetry.requires_python(table)
        own.add(poetry.main_dependencies(table, folder))
        own.sources += poetry.indexes_of(table, folder)
    extras = tuple(project.optional_dependencies)
    metadata = Metadata(name, tuple(own.named), extras, requires_python)
    return metadata, uv_tables.sources_of_project(folder) + own.sources


def _read_groups(data: _File, environment: hatch.Environment, folder: Path) -> Wanted:
    """Read the groups for tests, whichever tools they are written for."""
    groups: dict[str, Wanted] = {}

    def add(name: str, wanted: Wanted) -> None:
        if wanted.named or wanted.sources:
            groups.setdefault(name, Wanted(folder)).add(wanted)

    for name in for_tests(data.dependency_groups):
        add(name, _read_list(_dependency_group(data, name), folder))
    add("dev", _read_list(data.tool.uv.dev_dependencies, folder))
    for name in for_tests(data.tool.pdm_table.dev_dependencies):
        add(name, _read_list(data.tool.pdm_table.dev_dependencies[name], folder))
    if table := data.tool.poetry_table:
        for name, wanted in poetry.groups_of(table, folder).items():
            add(name, wanted)

    found = hatch.dependencies_of(environment, folder)
    for name in environment.dependency_groups:
        found.add(_read_list(_dependency_group(data, name), folder))
    for name in for_tests(groups):
        found.add(groups[name])
    return found


def _dependency_group(data: _File, name: str) -> list[str]:
    # PDM writes editable requirements into the standard groups, where they are not valid.
    groups = {}
    for each, entries in data.dependency_groups.items():
        groups[each] = [e.removeprefix("-e ") if isinstance(e, str) else e for e in entries]
    try:
        return list(resolve_dependency_groups(groups, name))
    except Exception as error:
        # Several faults come as a group of exceptions, which Python 3.10 has no class for.
        first = getattr(error, "exceptions", [error])[0]
        raise ValueError(f"dependency-groups: {first}; mend that") from None


def _read_list(texts: Iterable[str], folder: Path) -> Wanted:
    wanted = Wanted(folder)
    for text in texts:
        wanted.add_line(pdm.with_project_root(text, folder), folder)
    return wanted
