"""Where a project or a script says that its packages come from, apart from the usual index.

A name alone does not identify a package: the usual index may hold a stranger's package under the
name of a private one. So whatever reads requirements also reads their sources, and hands both on.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal
from urllib.parse import parse_qs, quote, unquote, urlsplit, urlunsplit

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tfrepro import masking
from tfrepro.errors import InputError
from tfrepro.formats import package_name


@dataclass(frozen=True)
class Index:
    """A package index, or with `is_flat` a folder or a page of files, as for `--find-links`."""

    # A folder is given by its `file:` address.
    url: str = field(repr=False)
    # The variables that hold its login are named after this.
    name: str = ""
    is_flat: bool = False


@dataclass(frozen=True)
class FromIndex:
    """A package that comes from one index, and from no other."""

    name: str
    index: Index
    marker: str = ""


@dataclass(frozen=True)
class Direct:
    """A package that comes from a path, a git repository or the address of a file."""

    kind: Literal["path", "git", "url"]
    location: str = field(repr=False)
    # Empty where the requirement gives no name, as in `-e libs/core`.
    name: str = ""
    extras: tuple[str, ...] = ()
    marker: str = ""
    revision: str = ""
    subdirectory: str = ""
    sha256: str = ""

    def __str__(self) -> str:
        return masking.mask_ours(self.location)

    @property
    def is_a_wheel(self) -> bool:
        """Whether it can be installed without running any of its code."""
        return self.kind != "git" and urlsplit(self.location).path.endswith(".whl")

    def is_at(self, folder: Path) -> bool:
        """Say whether this is the package in that folder."""
        return self.kind == "path" and Path(self.location, self.subdirectory) == folder.resolve()


@dataclass(frozen=True)
class LockedFiles:
    """A package of which a lock gives the files, and does not say what index they are from."""

    name: str
    # The address and the SHA-256 hash of each.
    files: tuple[tuple[str, str], ...] = field(repr=False)


@dataclass(frozen=True)
class PackageSources:
    """All the places that are named. It is false when every package is from the usual index."""

    # These are asked in order, before the usual index. The first that has a name supplies it.
    indexes: tuple[Index, ...] = ()
    # Whether the usual index is ruled out, as by `--index-url` or `--no-index`.
    replaces_usual_index: bool = False
    # Where a package comes from if anything needs it. The first entry that applies holds.
    by_name: tuple[FromIndex | Direct, ...] = ()
    # Requirements whose names are known only once they are built.
    unnamed: tuple[Direct, ...] = ()
    # Places that are named where the tests do not install from, such as in a group for linting.
    # Whatever package each holds comes from there, but only if something needs it.
    unnamed_if_needed: tuple[Direct, ...] = ()
    locked_files: tuple[LockedFiles, ...] = ()
    trusted_hosts: tuple[str, ...] = ()
    # The packages that the user's files ask for. `indexes` apply to these even if TensorFlow needs
    # them too, whereas its other dependencies come from the usual index.
    declared: tuple[str, ...] = ()
    # The packages that come from the usual index whatever `indexes` hold.
    public: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        named = self.indexes or self.by_name or self.unnamed or self.locked_files
        return bool(named or self.unnamed_if_needed) or self.replaces_usual_index

    def __add__(self, other: "PackageSources") -> "PackageSources":
        """Join two sets of sources. Those on the left take precedence."""
        return PackageSources(
            indexes=tuple(dict.fromkeys(self.indexes + other.indexes)),
            replaces_usual_index=self.replaces_usual_index or other.replaces_usual_index,
            by_name=tuple(dict.fromkeys(self.by_name + other.by_name)),
            unnamed=tuple(dict.fromkeys(self.unnamed + other.unnamed)),
            unnamed_if_needed=tuple(
                dict.fromkeys(self.unnamed_if_needed + other.unnamed_if_needed)
            ),
            locked_files=self.locked_files + other.locked_files,
            trusted_hosts=tuple(sorted({*self.trusted_hosts, *other.trusted_hosts})),
            declared=tuple(sorted({*self.declared, *other.declared})),
            public=tuple(sorted({*self.public, *other.public})),
        )

    def with_own_tools(self, requirements: Iterable[str]) -> "PackageSources":
        """Take what tfrepro adds, such as pytest, from the usual index, unless it is declared."""
        if not self:
            return PackageSources()
        names = set(map(package_name, requirements)) - set(self.declared)
        return self + PackageSources(public=tuple(names))

    def direct(self) -> Iterator[Direct]:
        """Yield the packages that come from no index."""
        for source in (*self.unnamed, *self.by_name):
            if isinstance(source, Direct):
                yield source

    def refuse_to_replace(self, forced: Iterable[str]) -> None:
        """Raise `InputError` if `--with` names a version of a package that is from no index."""
        for requirement in map(Requirement, forced):
            for source in self.direct():
                if requirement.specifier and source.name == canonicalize_name(requirement.name):
                    raise InputError(
                        f"--with {requirement}: {source.name} comes from {source}, and the"
                        " index's package of that name may be another",
                        "change the version where the requirement is written",
                    )


def index_at(location: str, folder: Path, *, name: str = "", is_flat: bool = False) -> Index:
    """Describe an index that is given by its address, or by its path from `folder`."""
    if "://" not in location:
        location = (folder / Path(location).expanduser()).resolve().as_uri()
    return Index(location, name, is_flat)


def with_login(address: str, user: str, password: str) -> str:
    """Put a login into an address, unless that has a password already."""
    parts = urlsplit(address)
    if parts.password or not parts.hostname:
        return address
    login = f"{quote(user, safe='')}:{quote(password, safe='')}"
    return parts._replace(netloc=f"{login}@{parts.netloc.rpartition('@')[2]}").geturl()


def is_the_public_index(index: Index) -> bool:
    """Say whether this is PyPI, for which the machine's own mirror, if it has one, stands in."""
    from pypi_simple import PYPI_SIMPLE_ENDPOINT  # Slow to import.

    return urlsplit(index.url).hostname == urlsplit(PYPI_SIMPLE_ENDPOINT).hostname


def sources_with_indexes(indexes: Iterable[Index], *, are_all: bool) -> PackageSources:
    """Describe a list of indexes. With `are_all`, the usual index counts only if it is listed."""
    listed = list(indexes)
    others = tuple(index for index in listed if not is_the_public_index(index))
    return PackageSources(others, replaces_usual_index=are_all and len(others) == len(listed))


def sources_binding(name: str, index: Index, marker: str = "") -> PackageSources:
    """Say that a package comes from one index."""
    if is_the_public_index(index):
        return PackageSources(public=(canonicalize_name(name),))
    return PackageSources(by_name=(FromIndex(canonicalize_name(name), index, marker),))


def direct_at(address: str, folder: Path) -> Direct:
    """Read a path or an address as pip does, with its revision and its `#` options.

    A path is taken from `folder`. Raises `ValueError` for a kind that cannot be fetched.
    """
    location, _, fragment = address.partition("#")
    options = {key: values[0] for key, values in parse_qs(fragment).items()}
    found = _without_options(location, folder)
    if "egg" in options:
        egg = Requirement(options["egg"])
        found = replace(found, name=canonicalize_name(egg.name), extras=tuple(sorted(egg.extras)))
    elif found.is_a_wheel:
        filename = unquote(urlsplit(found.location).path).rpartition("/")[2]
        found = replace(found, name=canonicalize_name(filename.partition("-")[0]))
    return replace(
        found, subdirectory=options.get("subdirectory", ""), sha256=options.get("sha256", "")
    )


def _without_options(location: str, folder: Path) -> Direct:
    if location.startswith(("git+", "git://")):
        # The short form of an SSH address has a colon where an address has a slash.
        location = re.sub(r"^git\+(\w+@[^/:]+):", r"ssh://\1/", location)
        parts = urlsplit(location.removeprefix("git+"))
        path, _, revision = parts.path.partition("@")
        return Direct("git", urlunsplit(parts._replace(path=path)), revision=unquote(revision))
    if location.startswith(("http://", "https://")):
        return Direct("url", location)
    if location.startswith("file:"):
        location = unquote(re.sub(r"^file:(//(localhost)?)?", "", location))
    elif scheme := re.match(r"([\w+]+)://", location):
        raise ValueError(
            f"a package cannot be fetched by {scheme[1]}; check it out, and name its folder"
        )
    if "://" in location:
        raise ValueError(f"{location!r} is no requirement; write it like 'name @ address'")
    return Direct("path", str((folder / Path(location).expanduser()).resolve()))
