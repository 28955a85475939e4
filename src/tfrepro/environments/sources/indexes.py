"""uv's settings for using a project's own indexes before this machine's."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tfrepro import cache, files
from tfrepro.environments import index_client, network, uv_settings
from tfrepro.environments.sources import wheelhouse
from tfrepro.errors import HarnessError, Unresolvable
from tfrepro.hashing import digest
from tfrepro.project.package_sources import (
    FromIndex,
    Index,
    LockedFiles,
    PackageSources,
    with_login,
)

_LISTS_OF_INDEXES = ("index", "index-url", "extra-index-url", "no-index")


def of_machine() -> list[dict[str, Any]]:
    """List the usual indexes as entries of uv's settings, each with its login."""
    env, config = network.environment(), uv_settings.of_user()
    configured = {entry.get("url", "").rstrip("/"): entry for entry in config.get("index", ())}
    entries = []
    for address in index_client.every_address():
        entry = dict(configured.get(address.rstrip("/"), {}))
        if not entry.get("explicit"):
            login = index_client.login_for(address, env, config)
            entry["url"] = with_login(address, *login) if login else address
            entries.append({key: entry[key] for key in entry.keys() - {"name", "default"}})
    return entries


def entry_for(index: Index) -> dict[str, Any]:
    """Describe a project's index for uv, with the login that uv's or Poetry's variables hold."""
    name = re.sub(r"[^A-Z0-9]", "_", index.name.upper())
    url = index.url
    for prefix in (f"UV_INDEX_{name}", f"POETRY_HTTP_BASIC_{name}"):
        login = os.environ.get(f"{prefix}_USERNAME", ""), os.environ.get(f"{prefix}_PASSWORD", "")
        if any(login):
            url = with_login(url, *login)
    return {"url": url, "format": "flat" if index.is_flat else "simple"}


def config_for(sources: PackageSources, machine: list[dict[str, Any]]) -> dict[str, Any]:
    """Make uv's settings, with the project's indexes first."""
    config = {k: v for k, v in uv_settings.of_user().items() if k not in _LISTS_OF_INDEXES}
    entries = [entry_for(index) for index in sources.indexes]
    if not sources.replaces_usual_index:
        listed = {index.url for index in sources.indexes}
        entries += [entry for entry in machine if entry["url"] not in listed]
    # Without a default of ours, uv would add PyPI.
    nothing = cache.folder(wheelhouse.FOLDER, "empty")
    config["index"] = [*entries, {"url": nothing.as_uri(), "format": "flat", "default": True}]
    if sources.indexes:
        # Any other strategy lets a stranger's higher version win over the project's own.
        config["index-strategy"] = "first-index"
    elif strategy := network.environment().get("UV_INDEX_STRATEGY"):
        config["index-strategy"] = strategy
    config["allow-insecure-host"] = [*config.get("allow-insecure-host", ()), *sources.trusted_hosts]
    return config


def refuse_mistyped(
    sources: PackageSources, used: Iterable[str], machine: list[dict[str, Any]]
) -> None:
    """Raise `HarnessError` if a project's index has supplied nothing, and its address is unknown.

    To uv, a mistyped index merely lacks every package, which would then come from the usual one.
    """
    supplying = set(map(comparable, (*used, *(entry["url"] for entry in machine))))
    config = config_for(sources, machine)
    for index in sources.indexes:
        if index.is_flat or local_path(index.url) or comparable(index.url) in supplying:
            continue
        address = entry_for(index)["url"].rstrip("/") + "/"
        session = index_client.session_for(address, network.environment(), config)
        # uv has reached this server a moment ago, so any other trouble says nothing new.
        with session, suppress(OSError), session.get(address, timeout=60, stream=True) as response:
            if response.status_code == 404:
                raise HarnessError(
                    f"{index.url} has none of the packages, and answers 404 itself;"
                    " mend that address, or remove it"
                )


def comparable(address: str) -> str:
    """Write an index's address without what may differ between two spellings of it."""
    return network.without_credentials(address).rstrip("/")


def state_of(indexes: Iterable[Index]) -> list[str]:
    """Describe indexes so that the text changes when a file in one of their folders does."""
    described = []
    for index in indexes:
        described.append(f"{index.url} {index.is_flat}")
        if (folder := local_path(index.url)) is None:
            continue
        for path in sorted(folder.glob("*" if index.is_flat else "*/*")):
            if path.is_file():
                described.append(f"{path!a} {path.stat().st_size} {path.stat().st_mtime_ns}")
    return described


def local_path(address: str) -> Path | None:
    """Give the path that a `file:` address stands for, or None for any other address."""
    return Path(url2pathname(urlsplit(address).path)) if address.startswith("file:") else None


def source_of(locked: LockedFiles) -> FromIndex | None:
    """Tie a package to its locked files, unless the usual index offers one of those very files."""
    hashes = {sha256 for _, sha256 in locked.files if sha256}
    folder = cache.root() / wheelhouse.FOLDER / "locked"
    stem = digest(locked.name, *(part for file in locked.files for part in file))
    if (folder / f"{stem}.public").exists():
        return None
    page = folder / f"{stem}.html"
    if not page.exists():
        if hashes & _hashes_on_the_usual_index(locked.name):
            files.write_text(folder / f"{stem}.public", "")
            return None
        links = (f"{url}#sha256={sha256}" if sha256 else url for url, sha256 in locked.files)
        files.write_text(page, "".join(f'<a href="{escape(link)}">file</a>\n' for link in links))
    return FromIndex(locked.name, Index(page.as_uri(), is_flat=True))


def _hashes_on_the_usual_index(name: str) -> set[str]:
    try:
        return {file.digests.get("sha256", "") for file in index_client.files_of(name)}
    except Unresolvable:
        return set()
