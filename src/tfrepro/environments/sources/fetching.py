"""Turning a path, a git repository or the address of a file into a wheel in the wheelhouse."""

import hashlib
import logging
import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tfrepro.environments import building, index_client, network, uv_settings
from tfrepro.environments.locks.format import Pin
from tfrepro.environments.sources import git, indexes, wheelhouse
from tfrepro.environments.sources.wheelhouse import Fetched
from tfrepro.errors import HarnessError, InputError, Unresolvable
from tfrepro.project.package_sources import Direct, PackageSources
from tfrepro.project.repository import pyproject, tree

log = logging.getLogger(__name__)


def fetch(source: Direct, python: str, sources: PackageSources) -> Fetched:
    """Get a package's wheel. A build takes what it needs from `sources`. Raises `HarnessError`."""
    try:
        if source.kind == "git":
            clone, commit = git.checkout(source)
            own = _sources_of(clone / source.subdirectory, source)
            built = building.from_clone(clone, commit, source.subdirectory, python, sources + own)
            pin = wheelhouse.add(*built)
        elif source.kind == "path" and os.path.isdir(source.location):
            folder = Path(source.location, source.subdirectory)
            own, copy = _sources_of(folder, source), tree.read_for_a_build(folder)
            pin = wheelhouse.add(*building.from_copy(folder, copy, python, sources + own))
        else:
            pin, own = fetch_file(source, python, sources), PackageSources()
    except Unresolvable as error:
        # No other choice of versions would mend this, so it is no conflict to search through.
        raise HarnessError(f"cannot install {source}, as {error}") from None
    if source.name and pin.name != source.name:
        raise HarnessError(f"{source} holds {pin.name}, not {source.name}; mend the requirement")
    return Fetched(pin, building.metadata_of(wheelhouse.path_of(pin)).requires, own)


def fetch_file(
    source: Direct, python: str, sources: PackageSources, logins: Iterable[str] = ()
) -> Pin:
    """Get a wheel, or build one from an archive. `logins` are the addresses of known indexes."""
    if kept := wheelhouse.find(source.sha256):
        return wheelhouse.add(kept.name, kept.read_bytes())
    content = _read(source, sources, logins)
    if source.sha256 and hashlib.sha256(content).hexdigest() != source.sha256:
        raise HarnessError(f"{source} does not have the hash that is given for it; check the file")
    path = source.location if source.kind == "path" else unquote(urlsplit(source.location).path)
    filename = path.rpartition("/")[2]
    if source.is_a_wheel:
        return wheelhouse.add(filename, content)
    if source.subdirectory:
        raise HarnessError(
            f"{source}: a folder in an archive is not built; unpack it, and name that"
        )
    return wheelhouse.add(*building.from_archive(filename, content, python, sources))


def _sources_of(folder: Path, source: Direct) -> PackageSources:
    if not any((folder / name).is_file() for name in ("pyproject.toml", "setup.py", "setup.cfg")):
        raise InputError(f"{source} has no pyproject.toml or setup.py", "name a package's folder")
    return pyproject.sources_of_dependency(folder)


def _read(source: Direct, sources: PackageSources, logins: Iterable[str]) -> bytes:
    path = Path(source.location) if source.kind == "path" else indexes.local_path(source.location)
    if path:
        if not path.is_file():
            raise InputError(f"{source}: no such file or folder", "mend the requirement on it")
        return path.read_bytes()
    log.info("downloading %s", source)
    config = uv_settings.of_user()
    config["allow-insecure-host"] = [*config.get("allow-insecure-host", ()), *sources.trusted_hosts]
    wanted = urlsplit(source.location)
    with index_client.session_for(source.location, network.environment(), config) as session:
        # An index's login is sent to its own server alone.
        for known in map(urlsplit, logins):
            is_same = known[0] == wanted[0] and known.netloc.rpartition("@")[2] == wanted.netloc
            if is_same and (known.username or known.password):
                session.auth = unquote(known.username or ""), unquote(known.password or "")
                break
        try:
            response = session.get(source.location, timeout=120)
            response.raise_for_status()
        except (OSError, ValueError) as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            raise HarnessError(
                f"cannot download {source} ({status or type(error).__name__});"
                " check the address, the network and your login"
            ) from None
        return response.content
