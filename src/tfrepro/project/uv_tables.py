"""The sources that uv's settings name: in `pyproject.toml`, `uv.toml` or a script's block."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.utils import canonicalize_name
from pydantic import Field

from tfrepro.errors import InputError
from tfrepro.project.package_sources import (
    Direct,
    Index,
    PackageSources,
    direct_at,
    index_at,
    sources_binding,
    sources_with_indexes,
)
from tfrepro.project.toml_files import Table, read_toml


class _Source(Table):
    git: str = ""
    rev: str = ""
    tag: str = ""
    branch: str = ""
    url: str = ""
    path: str = ""
    subdirectory: str = ""
    workspace: bool | str = False
    index: str = ""
    marker: str = ""


class _Index(Table):
    url: str
    name: str = ""
    explicit: bool = False
    default: bool = False
    format: str = "simple"


class _Workspace(Table):
    members: list[str] = []
    exclude: list[str] = []


class _PipOptions(Table):
    index_url: str = ""
    extra_index_url: list[str] = []
    find_links: list[str] = []
    no_index: bool = False
    allow_insecure_host: list[str] = []


class UvTable(_PipOptions):
    """`[tool.uv]`, or the whole of a `uv.toml`."""

    sources: dict[str, _Source | list[_Source]] = {}
    index: list[_Index] = []
    pip: _PipOptions = Field(default_factory=_PipOptions)
    workspace: _Workspace | None = None
    package: bool = True
    dev_dependencies: list[str] = []
    constraint_dependencies: list[str] = []
    override_dependencies: list[str] = []


class _Project(Table):
    name: str = ""


class _Tools(Table):
    uv: UvTable = Field(default_factory=UvTable)


class _Pyproject(Table):
    project: _Project = Field(default_factory=_Project)
    tool: _Tools = Field(default_factory=_Tools)


@dataclass(frozen=True)
class Workspace:
    """A uv workspace: its root, and the folder of each member by its name."""

    root: Path
    members: Mapping[str, Path]


def find_workspace(folder: Path) -> Workspace | None:
    """Find the workspace of which a project is the root or a member."""
    for root in (folder, *folder.parents):
        if not os.path.isfile(root / "pyproject.toml"):
            continue
        declared = read_toml(root / "pyproject.toml", _Pyproject).tool.uv.workspace
        if declared is None and root == folder:
            continue
        # As in uv, the search ends at the first project above.
        if declared is None:
            return None
        folders = {root, *_matching(root, declared.members)} - _matching(root, declared.exclude)
        if folder.resolve() not in {each.resolve() for each in folders}:
            return None
        members: dict[str, Path] = {}
        for each in sorted(folders):
            if name := read_toml(each / "pyproject.toml", _Pyproject).project.name:
                members[canonicalize_name(name)] = each.resolve()
        return Workspace(root, members)
    return None


def sources_of_project(folder: Path) -> PackageSources:
    """Read uv's settings for a project: its own, and then those of its workspace."""
    workspace = find_workspace(folder)
    tables = []
    for place in dict.fromkeys((folder, workspace.root if workspace else folder)):
        tables.append((place / "uv.toml", read_toml(place / "uv.toml", UvTable)))
        pyproject = place / "pyproject.toml"
        tables.append((pyproject, read_toml(pyproject, _Pyproject).tool.uv))
    if not any(table.model_fields_set for _, table in tables):
        tables += _settings_above(workspace.root if workspace else folder)
    return sources_of_tables(tables, workspace.members if workspace else {})


def sources_of_tables(
    tables: list[tuple[Path, UvTable]], members: Mapping[str, Path]
) -> PackageSources:
    """Gather the sources of some tables, each with its file. Raises `InputError`."""
    named_indexes: dict[str, Index] = {}
    found = PackageSources()
    for path, table in tables:
        for entry in table.index:
            is_flat = entry.format == "flat"
            index = index_at(entry.url, path.parent, name=entry.name, is_flat=is_flat)
            named_indexes.setdefault(entry.name, index)
            if not entry.explicit:
                found += sources_with_indexes([index], are_all=entry.default)
            elif entry.default:
                found += PackageSources(replaces_usual_index=True)
        found += _of_options(table, path.parent) + _of_options(table.pip, path.parent)

    for path, table in tables:
        for name, entries in table.sources.items():
            for source in entries if isinstance(entries, list) else [entries]:
                try:
                    found += _of_source(name, source, path.parent, named_indexes, members)
                except ValueError as error:
                    raise InputError(f"{path}: tool.uv.sources.{name}: {error}") from None
    for name, folder in members.items():
        found += PackageSources(by_name=(Direct("path", str(folder), name),))
    return found


def _settings_above(folder: Path) -> list[tuple[Path, UvTable]]:
    """Find the nearest settings above a project that has none, as uv does. Only indexes count."""
    for above in folder.parents:
        path = above / "uv.toml"
        table = read_toml(path, UvTable)
        if not os.path.isfile(path):
            path = above / "pyproject.toml"
            table = read_toml(path, _Pyproject).tool.uv
        if table.model_fields_set:
            return [(path, table.model_copy(update={"sources": {}}))]
    return []


def _matching(root: Path, patterns: list[str]) -> set[Path]:
    found = set()
    for pattern in map(os.path.normpath, patterns):
        if pattern == "." or os.path.isabs(pattern):
            found.add(root / pattern)
        else:
            found.update(root.glob(pattern))
    return found


def _of_options(options: _PipOptions, folder: Path) -> PackageSources:
    indexes = [index_at(place, folder, is_flat=True) for place in options.find_links]
    if not options.no_index:
        for place in filter(None, [*options.extra_index_url, options.index_url]):
            indexes.append(index_at(place, folder))
    found = sources_with_indexes(indexes, are_all=options.no_index or bool(options.index_url))
    return replace(found, trusted_hosts=tuple(options.allow_insecure_host))


def _of_source(
    name: str,
    source: _Source,
    folder: Path,
    indexes: Mapping[str, Index],
    members: Mapping[str, Path],
) -> PackageSources:
    name = canonicalize_name(name)
    if source.index:
        if source.index not in indexes:
            raise ValueError(f"no index is named '{source.index}'; add it to [[tool.uv.index]]")
        return sources_binding(name, indexes[source.index], source.marker)
    if source.workspace:
        if name not in members:
            raise ValueError("the workspace has no member of that name; check its `members`")
        direct = Direct("path", str(members[name]))
    elif source.git:
        revision = source.rev or source.tag or source.branch
        direct = Direct("git", source.git.removeprefix("git+"), revision=revision)
    elif source.url or source.path:
        direct = direct_at(source.url or source.path, folder)
    else:
        raise ValueError("this kind of source is unknown; name a path, git, url or index")
    subdirectory = source.subdirectory or direct.subdirectory
    direct = replace(direct, name=name, marker=source.marker, subdirectory=subdirectory)
    return PackageSources(by_name=(direct,))
