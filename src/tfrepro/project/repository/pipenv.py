"""What a `Pipfile` asks for, and what `Pipfile.lock` pins."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from packaging.markers import default_environment
from packaging.utils import canonicalize_name
from pydantic import Field

from tfrepro import files, formats
from tfrepro.errors import InputError
from tfrepro.project.package_sources import (
    direct_at,
    index_at,
    sources_binding,
    sources_with_indexes,
)
from tfrepro.project.requirements import Wanted, with_marker
from tfrepro.project.toml_files import SIZE_LIMIT, Table, read_toml

_Packages = dict[str, str | dict[str, Any]]
_SETTINGS = ("requires", "scripts", "pipenv")


class _Source(Table):
    url: str
    name: str = ""


class _Pipfile(Table):
    # Any other table is a category of packages, unless it is one of `_SETTINGS`.
    model_config = {"extra": "allow"}

    source: list[_Source] = []
    packages: _Packages = {}
    dev_packages: _Packages = {}
    test: _Packages = {}
    tests: _Packages = {}


class _Meta(Table):
    sources: list[_Source] = []


class _Lock(Table):
    meta: _Meta = Field(default_factory=_Meta, alias="_meta")
    default: _Packages = {}
    develop: _Packages = {}


def read_pipfile(path: Path) -> Wanted:
    """Read the packages, and those for tests or else for development. Raises `InputError`."""
    data = read_toml(path, _Pipfile)
    for_tests = data.test or data.tests or data.dev_packages
    return _read([data.packages, for_tests], data.source, path)


def read_places(path: Path) -> Wanted:
    """Read the packages of every category that name their own source. Raises `InputError`."""
    data = read_toml(path, _Pipfile)
    categories = [data.packages, data.test, data.tests, data.dev_packages]
    for name, table in (data.model_extra or {}).items():
        if name not in _SETTINGS and isinstance(table, dict):
            categories.append(table)
    sections: list[_Packages] = []
    for category in categories:
        sections.append({name: each for name, each in category.items() if isinstance(each, dict)})
    return _read(sections, data.source, path)


def read_lock(path: Path) -> Wanted:
    """Read every package of a `Pipfile.lock`. Raises `InputError`."""
    try:
        content = json.loads(files.read_text(path, limit=SIZE_LIMIT))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not JSON", "run `pipenv lock` again") from None
    data = formats.validate(_Lock, content, lambda _: str(path))
    # Where the two sections differ, Pipenv installs the default one's version.
    return _read([data.develop | data.default], data.meta.sources, path)


def _read(sections: list[_Packages], sources: list[_Source], path: Path) -> Wanted:
    folder = path.parent
    indexes = {s.name: index_at(os.path.expandvars(s.url), folder, name=s.name) for s in sources}
    wanted = Wanted(folder)
    if indexes:
        # Pipenv searches only its first source, unless a package names another.
        wanted.sources = sources_with_indexes(list(indexes.values())[:1], are_all=True)
    for section in sections:
        for name, entry in section.items():
            given = {"version": entry} if isinstance(entry, str) else entry
            try:
                _add(wanted, name, given)
                if "index" in given and given["index"] not in indexes:
                    raise ValueError(f"no [[source]] is named '{given['index']}'; add it")
            except (ValueError, TypeError) as error:
                raise InputError(f"{path}: {name}: {error}") from None
            if "index" in given:
                wanted.sources += sources_binding(name, indexes[given["index"]])
    return wanted


def _add(wanted: Wanted, name: str, given: Mapping[str, Any]) -> None:
    markers = [f"({given['markers']})"] if "markers" in given else []
    markers += [f"{key} {given[key]}" for key in default_environment() if key in given]
    marker, extras = " and ".join(markers), tuple(given.get("extras", ()))
    if other_system := next((key for key in ("hg", "svn", "bzr") if key in given), None):
        raise ValueError(f"it cannot be fetched by {other_system}; check it out, and name its path")
    place = given.get("git") or given.get("path") or given.get("file")
    if not place:
        version = str(given.get("version", "*"))
        bounds = "" if version == "*" else f"=={version}" if version[:1].isdigit() else version
        text = with_marker(f"{name}[{','.join(extras)}]{bounds}", marker)
        wanted.add_requirement(text, wanted.root)
        return
    if "git" in given:
        place = f"git+{place.removeprefix('git+')}"
    source = direct_at(os.path.expandvars(place), wanted.root)
    source = replace(
        source,
        name=source.name or canonicalize_name(name),
        extras=extras,
        marker=marker,
        revision=given.get("ref", source.revision),
        subdirectory=given.get("subdirectory", source.subdirectory),
    )
    wanted.add_direct(source)
