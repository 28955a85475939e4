"""The versions and sources in a lock file: uv's, Poetry's, PDM's or a `pylock.toml`."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from packaging.markers import Marker
from packaging.utils import canonicalize_name
from pydantic import Field

from tfrepro.errors import InputError
from tfrepro.project.package_sources import (
    Direct,
    LockedFiles,
    PackageSources,
    direct_at,
    index_at,
    sources_binding,
)
from tfrepro.project.repository.pdm import with_project_root
from tfrepro.project.requirements import Wanted, with_marker
from tfrepro.project.toml_files import Table, read_toml


class _UvSource(Table):
    registry: str = ""
    git: str = ""
    url: str = ""
    subdirectory: str = ""
    path: str = ""
    directory: str = ""
    editable: str = ""
    virtual: str = ""


class _UvPackage(Table):
    name: str
    version: str = ""
    source: _UvSource = Field(default_factory=_UvSource)
    # Given where the lock has several versions of the package.
    resolution_markers: list[str] = []


class _UvLock(Table):
    package: list[_UvPackage] = []


def read_uv_lock(path: Path) -> Wanted:
    """Read `uv.lock`. Raises `InputError`."""
    wanted = Wanted(path.parent)
    for package in read_toml(path, _UvLock).package:
        source = package.source
        # uv makes up an `extra` marker for groups that conflict; either version may then serve.
        markers = [f"({each})" for each in package.resolution_markers if "extra" not in each]
        marker = " or ".join(markers)
        if source.git:
            address = urlsplit(source.git)
            inside = parse_qs(address.query).get("subdirectory", [""])[0]
            location = address._replace(query="", fragment="").geturl()
            direct = Direct("git", location, revision=address.fragment, subdirectory=inside)
            _add_direct(wanted, package.name, direct, marker)
        elif place := source.url or source.path or source.directory or source.editable:
            direct = replace(direct_at(place, path.parent), subdirectory=source.subdirectory)
            _add_direct(wanted, package.name, direct, marker)
        elif source.virtual:
            _add_direct(wanted, package.name, direct_at(source.virtual, path.parent), marker)
        else:
            _add_pin(wanted, package.name, package.version, marker, path)
            _add_index(wanted, package.name, source.registry, marker)
    return wanted


class _PoetrySource(Table):
    type: str = ""
    url: str = ""
    reference: str = ""
    resolved_reference: str = Field("", alias="resolved_reference")
    subdirectory: str = ""


class _PoetryPackage(Table):
    name: str
    version: str
    source: _PoetrySource = Field(default_factory=_PoetrySource)
    # One marker, or one for each group.
    markers: str | dict[str, str] = ""


class _PoetryLock(Table):
    package: list[_PoetryPackage] = []


def read_poetry_lock(path: Path) -> Wanted:
    """Read `poetry.lock`. Raises `InputError`."""
    wanted = Wanted(path.parent)
    packages = read_toml(path, _PoetryLock).package
    names = [package.name for package in packages]
    for package in packages:
        source, marker = package.source, ""
        # A marker matters only where it chooses between two versions.
        if names.count(package.name) > 1:
            given = package.markers
            markers = [given] if isinstance(given, str) else list(given.values())
            marker = " or ".join(f"({each})" for each in markers if each and "extra" not in each)
        if source.type in ("git", "directory", "file", "url"):
            place = f"git+{source.url}" if source.type == "git" else source.url
            direct = replace(
                direct_at(place, path.parent),
                revision=source.resolved_reference or source.reference,
                subdirectory=source.subdirectory,
            )
            _add_direct(wanted, package.name, direct, marker)
        else:
            _add_pin(wanted, package.name, package.version, marker, path)
            _add_index(wanted, package.name, source.url, marker, source.reference)
    return wanted


class _PdmFile(Table):
    # Given only in a lock with `static_urls`.
    url: str = ""
    hash: str = ""


class _PdmPackage(Table):
    name: str
    version: str = ""
    marker: str = ""
    git: str = ""
    revision: str = ""
    subdirectory: str = ""
    path: str = ""
    url: str = ""
    files: list[_PdmFile] = []


class _PdmLock(Table):
    package: list[_PdmPackage] = []


def read_pdm_lock(path: Path) -> Wanted:
    """Read `pdm.lock`. Raises `InputError`."""
    wanted = Wanted(path.parent)
    for package in read_toml(path, _PdmLock).package:
        if place := (package.git and f"git+{package.git}") or package.path or package.url:
            direct = direct_at(with_project_root(place, path.parent), path.parent)
            direct = replace(direct, revision=package.revision, subdirectory=package.subdirectory)
            _add_direct(wanted, package.name, direct, package.marker)
            continue
        _add_pin(wanted, package.name, package.version, package.marker, path)
        if files := [(f.url, f.hash.removeprefix("sha256:")) for f in package.files if f.url]:
            locked = LockedFiles(canonicalize_name(package.name), tuple(files))
            wanted.sources += PackageSources(locked_files=(locked,))
    return wanted


class _Place(Table):
    url: str = ""
    path: str = ""
    subdirectory: str = ""
    commit_id: str = ""
    type: str = "git"
    hashes: dict[str, str] = {}


class _LockedPackage(Table):
    name: str
    version: str = ""
    marker: str = ""
    index: str = ""
    vcs: _Place | None = None
    directory: _Place | None = None
    archive: _Place | None = None
    sdist: _Place | None = None
    wheels: list[_Place] = []


class _Pylock(Table):
    packages: list[_LockedPackage] = []
    extras: list[str] = []
    dependency_groups: list[str] = []
    default_groups: list[str] = []


def read_pylock(path: Path) -> Wanted:
    """Read a `pylock.toml`, with the packages of all of its groups. Raises `InputError`."""
    wanted = Wanted(path.parent)
    lock = read_toml(path, _Pylock)
    for package in lock.packages:
        marker = package.marker
        if "extras" in marker or "dependency_groups" in marker:
            groups = {*lock.dependency_groups, *lock.default_groups}
            chosen = {"extras": set(lock.extras), "dependency_groups": groups}
            if not Marker(marker).evaluate(chosen, context="lock_file"):
                continue
            marker = ""
        if place := package.vcs or package.directory or package.archive:
            _add_direct(wanted, package.name, _direct_of(place, package, path.parent), marker)
            continue
        _add_pin(wanted, package.name, package.version, marker, path)
        if package.index:
            _add_index(wanted, package.name, package.index, marker)
        elif package.wheels or package.sdist:
            wanted.sources += PackageSources(locked_files=(_files_of(package, path.parent),))
    return wanted


def _direct_of(place: _Place, package: _LockedPackage, folder: Path) -> Direct:
    address = place.url or (folder / place.path).resolve().as_uri()
    if package.vcs:
        address = f"{place.type}+{address}"
    return replace(
        direct_at(address, folder),
        revision=place.commit_id,
        subdirectory=place.subdirectory,
        sha256=place.hashes.get("sha256", ""),
    )


def _files_of(package: _LockedPackage, folder: Path) -> LockedFiles:
    addresses = []
    for file in filter(None, [*package.wheels, package.sdist]):
        address = file.url or (folder / file.path).resolve().as_uri()
        addresses.append((address, file.hashes.get("sha256", "")))
    return LockedFiles(canonicalize_name(package.name), tuple(addresses))


def _add_pin(wanted: Wanted, name: str, version: str, marker: str, path: Path) -> None:
    try:
        wanted.add_requirement(with_marker(f"{name}=={version}" if version else name, marker), path)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _add_index(wanted: Wanted, name: str, place: str, marker: str, index_name: str = "") -> None:
    if place:
        # uv writes the folder of `--find-links` where the address of an index would stand.
        index = index_at(place, wanted.root, name=index_name, is_flat="://" not in place)
        wanted.sources += sources_binding(name, index, marker)


def _add_direct(wanted: Wanted, name: str, direct: Direct, marker: str) -> None:
    wanted.add_direct(replace(direct, name=canonicalize_name(name), marker=marker))
