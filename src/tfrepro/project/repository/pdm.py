"""What `[tool.pdm]` says of a project's groups and indexes."""

from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from tfrepro.project.package_sources import (
    PackageSources,
    index_at,
    sources_binding,
    sources_with_indexes,
    with_login,
)
from tfrepro.project.requirements import expand_variables
from tfrepro.project.toml_files import Table, read_toml


class _Source(Table):
    # PDM spells these keys with underscores.
    model_config = {"alias_generator": None}

    name: str = ""
    url: str = ""
    type: str = "index"
    include_packages: list[str] = []


class PdmTable(Table):
    """`[tool.pdm]`."""

    distribution: bool = True
    dev_dependencies: dict[str, list[str]] = {}
    source: list[_Source] = []


class _LocalSettings(Table):
    # `url` replaces the usual index, and each table names one more.
    pypi: dict[str, Any] = {}


def with_project_root(text: str, folder: Path) -> str:
    """Fill in the names that PDM and Hatch have for the project's folder."""
    for name in ("file:///${PROJECT_ROOT}", "{root:uri}"):
        text = text.replace(name, folder.as_uri())
    return text.replace("{root:parent:uri}", folder.parent.as_uri())


def indexes_of(table: PdmTable, names: Iterable[str], folder: Path) -> PackageSources:
    """List the indexes, and which of these packages are tied to one. Raises `ValueError`."""
    found = PackageSources()
    for source in _with_local_settings(table.source, folder):
        if not source.url:
            raise ValueError(f"the source '{source.name}' has no url; write it there")
        url = expand_variables(with_project_root(source.url, folder))
        index = index_at(url, folder, name=source.name, is_flat=source.type == "find_links")
        # A source of this name takes the place of the usual index.
        found += sources_with_indexes([index], are_all=source.name == "pypi")
        for name in names:
            if any(fnmatch(name, pattern) for pattern in source.include_packages):
                found += sources_binding(name, index)
    return found


def _with_local_settings(sources: list[_Source], folder: Path) -> list[_Source]:
    """Add the indexes of `pdm.toml`, where addresses and logins are kept out of the repository."""
    settings = read_toml(folder / "pdm.toml", _LocalSettings).pypi
    local = {name: table for name, table in settings.items() if isinstance(table, dict)}
    if "url" in settings:
        local["pypi"] = settings
    by_name = {source.name: source for source in sources}
    for name, table in local.items():
        source = by_name.get(name, _Source(name=name, type=table.get("type", "index")))
        url = source.url or table.get("url", "")
        if "username" in table:
            url = with_login(url, table["username"], table.get("password", ""))
        by_name[name] = source.model_copy(update={"url": url})
    return list(by_name.values())
