"""What `[tool.poetry]` says that a project needs, and where it comes from."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from poetry.core.constraints.version import VersionConstraint, VersionUnion, parse_constraint
from poetry.core.factory import Factory

from tfrepro.project.package_sources import (
    Index,
    PackageSources,
    direct_at,
    index_at,
    is_the_public_index,
    sources_binding,
    sources_with_indexes,
)
from tfrepro.project.requirements import Wanted, with_marker
from tfrepro.project.toml_files import Table

_Dependencies = dict[str, str | dict[str, Any] | list[dict[str, Any]]]


class _Group(Table):
    dependencies: _Dependencies = {}
    include_groups: list[str] = []


class _Source(Table):
    name: str
    # Only PyPI is named without one.
    url: str = ""
    priority: str = "primary"
    secondary: bool = False


class PoetryTable(Table):
    """`[tool.poetry]`."""

    name: str = ""
    package_mode: bool = True
    dependencies: _Dependencies = {}
    dev_dependencies: _Dependencies = {}
    group: dict[str, _Group] = {}
    source: list[_Source] = []


def indexes_of(table: PoetryTable, folder: Path) -> PackageSources:
    """List the indexes that are searched for any package.

    A supplemental index is put before the usual one as well, or a stranger could shadow its names.
    """
    indexes = []
    has_primary, has_public = False, False
    for source in table.source:
        index = index_at(source.url, folder, name=source.name) if source.url else None
        if index is None or is_the_public_index(index):
            has_public = has_public or source.priority != "explicit"
        elif source.priority != "explicit":
            indexes.append(index)
            has_primary |= source.priority in ("primary", "default") and not source.secondary
    return sources_with_indexes(indexes, are_all=has_primary and not has_public)


def main_dependencies(table: PoetryTable, folder: Path) -> Wanted:
    """Read `[tool.poetry.dependencies]`. Raises `ValueError`."""
    return _read(table.dependencies, table, folder)


def groups_of(table: PoetryTable, folder: Path) -> dict[str, Wanted]:
    """Read each group, with the groups that it includes. Raises `ValueError`."""
    found = {"dev": _read(table.dev_dependencies, table, folder)}
    for name in table.group:
        wanted = found.setdefault(name, Wanted(folder))
        included = [name]
        for each in included:
            if each not in table.group:
                raise ValueError(f"the group '{name}' includes '{each}', which is missing")
            wanted.add(_read(table.group[each].dependencies, table, folder))
            included += [more for more in table.group[each].include_groups if more not in included]
    return found


def requires_python(table: PoetryTable) -> str | None:
    """Give the Pythons that the project allows, as a specifier. Raises `ValueError`."""
    given = table.dependencies.get("python")
    return _specifier(parse_constraint(given)) or None if isinstance(given, str) else None


def _read(dependencies: _Dependencies, table: PoetryTable, folder: Path) -> Wanted:
    indexes = {s.name.lower(): index_at(s.url, folder, name=s.name) for s in table.source if s.url}
    wanted = Wanted(folder)
    for name, entry in dependencies.items():
        if name.lower() == "python":
            continue
        for each in entry if isinstance(entry, list) else [entry]:
            given = {"version": each} if isinstance(each, str) else each
            one = _read_one(name, given, indexes, folder)
            if given.get("optional"):
                wanted.add_as_constraints(one)
            else:
                wanted.add(one)
    return wanted


def _read_one(
    name: str, given: Mapping[str, Any], indexes: Mapping[str, Index], folder: Path
) -> Wanted:
    # The places are left out, since poetry-core would look at the disk for them.
    limits = {key: given[key] for key in ("python", "platform", "markers") if key in given}
    parsed = Factory.create_dependency(name, {"version": given.get("version", "*"), **limits})
    marker = "" if parsed.marker.is_any() else str(parsed.marker)
    extras = tuple(given.get("extras", ()))
    wanted = Wanted(folder)

    if place := given.get("git") or given.get("url") or given.get("path") or given.get("file"):
        if "git" in given:
            place = f"git+{place.removeprefix('git+')}"
        source = direct_at(place, folder)
        revision = given.get("rev") or given.get("tag") or given.get("branch") or source.revision
        source = replace(source, revision=revision, subdirectory=given.get("subdirectory", ""))
        wanted.add_direct(replace(source, name=parsed.name, extras=extras, marker=marker))
        return wanted

    requirement = f"{name}[{','.join(extras)}]{_specifier(parsed.constraint)}"
    wanted.add_requirement(with_marker(requirement, marker), folder)
    index = str(given.get("source", "")).lower()
    if index in indexes:
        wanted.sources += sources_binding(name, indexes[index], marker)
    elif index not in ("", "pypi"):
        raise ValueError(f"{name} comes from '{index}', which no [[tool.poetry.source]] names")
    return wanted


def _specifier(constraint: VersionConstraint) -> str:
    """Write a constraint for pip, which lacks alternatives: `1.0 || 2.0` is `>=1.0,<=2.0`."""
    if constraint.is_any():
        return ""
    text = str(constraint)
    if isinstance(constraint, VersionUnion) and "||" in text:
        lowest, highest = constraint.ranges[0], constraint.ranges[-1]
        bounds = []
        if lowest.min:
            bounds.append(f"{'>=' if lowest.include_min else '>'}{lowest.min}")
        if highest.max:
            bounds.append(f"{'<=' if highest.include_max else '<'}{highest.max}")
        text = ",".join(bounds)
    # pip's `<2` leaves out 2's pre-releases by itself, and `<2.dev0` would let in all others.
    text = text.replace(".dev0", "") if "<" in text else text
    return f"=={text}" if text[:1].isdigit() else text
