"""Reading what people ask pip for: a requirements file, or the words after `pip install`."""

import argparse
import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.formats import TENSORFLOW_NAMES, check_requirement, package_name
from tfrepro.project.package_sources import (
    Direct,
    PackageSources,
    direct_at,
    index_at,
    sources_with_indexes,
)

BUILDS = {*TENSORFLOW_NAMES, "tf-nightly-cpu", "tf-nightly-gpu", "intel-tensorflow"} | {
    f"tensorflow-{build}" for build in ("macos", "metal", "intel", "rocm", "cpu-aws")
}
# Pinned beside TensorFlow, these were pinned to suit it.
_FOLLOWERS = re.compile(r"keras|tf-keras|tensorboard.*|tensorflow-(estimator|io-gcs-filesystem)")
# These options change nothing here, but their values must not be taken for packages.
_IGNORED_WITH_A_VALUE = """
    --target -t --prefix --root --src --no-binary --only-binary --upgrade-strategy --progress-bar
    --cache-dir --root-user-action --python --use-deprecated --use-feature --timeout --retries
    --default-timeout --config-settings -C --global-option --install-option --hash --proxy --cert
    --client-cert --exists-action --log --platform --python-version --implementation --abi
    --report --index-strategy --keyring-provider --all-releases --only-final --uploaded-prior-to
"""
_LOOKS_LIKE_A_PLACE = re.compile(r"^[.~]|^file:|[/\\]|\.(whl|zip|tar\.gz|tgz|tar\.bz2)(\[.*\])?$")
_GIVES_A_PLACE = re.compile(
    r"-e|--editable|[.~]|file:|[^\s;-][^\s;]*(/|\.(whl|zip|tgz|tar\.\w+)\b)|[\w.-]+ *(\[.*\])? *@"
)
_INCLUDES_A_FILE = re.compile(r"(?:-[rc]|--requirement|--constraint)[ =]*(.+)")


@dataclass
class Wanted:
    """Requirements and their sources, gathered from any number of files and command lines."""

    # Where pip would be run, which is what a relative path starts from.
    root: Path = field(default_factory=Path.cwd)
    # None of these holds an address: that is in `sources`.
    named: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)
    sources: PackageSources = field(default_factory=PackageSources)
    upgrades: list[str] = field(default_factory=list)
    _reading: list[Path] = field(default_factory=list)

    def add_file(self, path: Path) -> None:
        """Add a requirements file, and those that it includes. Raises `InputError`."""
        if path.resolve() in self._reading:
            raise InputError(f"{path}: includes itself; remove that line")
        self._reading.append(path.resolve())
        # As in Python source, a first line may name the encoding.
        lines = files.read_python(path).replace("\xa0", " ").split("\n")
        line = ""
        for number, text in enumerate([*lines, ""], start=1):
            line += re.sub(r"(^|\s)#.*", "", text).rstrip()
            if line.endswith("\\"):
                line = line[:-1]
                continue
            try:
                self.add_line(line, path.parent)
            except ValueError as error:
                raise InputError(f"{path}:{number}: {error}") from None
            line = ""
        self._reading.pop()

    def add_line(self, line: str, folder: Path) -> None:
        """Add one line of a requirements file that lies in `folder`. Raises `ValueError`."""
        line = expand_variables(line.strip())
        if editable := re.fullmatch(r"(?:-e|--editable)[ =]+(.+)", line):
            self._add_place(_without_options(editable[1]).strip("'\""), folder)
        elif line.startswith("-"):
            self.add_arguments(shlex.split(line), folder)
        elif line:
            self.add_requirement(_without_options(line), folder)

    def add_arguments(self, words: Sequence[str], folder: Path) -> None:
        """Add the arguments of a `pip install` that is run in `folder`. Raises `ValueError`."""
        given = _Parser().parse_known_intermixed_args(words)[0]
        self._add_indexes(given, folder)
        before = len(self.named)
        for word in given.names:
            self.add_requirement(word, folder)
        if given.upgrade:
            self.upgrades += self.named[before:]
        for place in given.editable:
            self._add_place(place, folder)
        for name in given.requirement:
            self.add_file(_included_file(name, folder))
        for name in given.constraint:
            limits = Wanted(self.root, _reading=self._reading)
            limits.add_file(_included_file(name, folder))
            self.add_as_constraints(limits)

    def add_requirement(self, text: str, folder: Path) -> None:
        """Add a name with its bounds, `name @ address`, or a place alone. Raises `ValueError`."""
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            requirement = None
        if requirement and requirement.url:
            source = replace(
                direct_at(requirement.url, folder),
                name=canonicalize_name(requirement.name),
                extras=tuple(sorted(requirement.extras)),
                marker=str(requirement.marker or ""),
            )
            self.add_direct(source)
        elif _LOOKS_LIKE_A_PLACE.search(text.partition(";")[0].strip()):
            self._add_place(text, folder)
        else:
            self.named.append(check_requirement(text))

    def add_direct(self, source: Direct) -> None:
        """Add a package that comes from no index."""
        if not source.name:
            self.sources += PackageSources(unnamed=(source,))
            return
        requirement = Requirement(f"{source.name}[{','.join(source.extras)}]")
        self.named.append(with_marker(str(requirement), source.marker))
        self.sources += PackageSources(by_name=(source,))

    def add(self, other: "Wanted") -> None:
        """Add all that another has gathered."""
        self.named += other.named
        self.constraints += other.constraints
        self.upgrades += other.upgrades
        self.sources += other.sources

    def add_as_constraints(self, other: "Wanted") -> None:
        """Add another's bounds and sources, to hold only for packages that are needed anyway."""
        self.constraints += [*other.named, *other.constraints]
        self.sources += replace(other.sources, unnamed=())

    @property
    def requirements(self) -> list[str]:
        """What to install beside a release."""
        kept = [r for r in self.named if r not in self.giving_way and package_name(r) != "pip"]
        names = set(map(package_name, kept))
        return [*kept, *(limit for limit in self.constraints if package_name(limit) in names)]

    @property
    def declared_sources(self) -> PackageSources:
        """The sources, with the names of the packages that were asked for beside them."""
        return self.sources + PackageSources(declared=tuple(map(package_name, self.requirements)))

    @property
    def giving_way(self) -> list[str]:
        """TensorFlow itself, and what was pinned along with it: each release brings its own."""
        builds = [r for r in self.named if package_name(r) in BUILDS]
        if not any(Requirement(build).specifier for build in builds):
            return builds
        return builds + [r for r in self.named if _FOLLOWERS.fullmatch(package_name(r))]

    def notices(self, place: str) -> list[str]:
        """Say how what is installed differs from what pip would install."""
        direct = {source.name: str(source) for source in self.sources.direct()}
        pins = [r for r in self.giving_way if Requirement(r).specifier]
        pins += [direct[name] for name in sorted(BUILDS & direct.keys())]
        latest = []
        for text in self.upgrades:
            is_bare = text == Requirement(text).name and package_name(text) not in direct
            if is_bare and text in self.requirements:
                latest.append(text)
        said = {
            "gives way to each release's own": pins,
            "comes as it was in each release's day; name a version for a later one": latest,
        }
        return [f"{place}: `{' '.join(names)}` {text}" for text, names in said.items() if names]

    def _add_indexes(self, given: argparse.Namespace, folder: Path) -> None:
        indexes = []
        for place in given.find_links:
            # pip looks beside the requirements file first.
            start = folder if (folder / place).exists() else self.root
            indexes.append(index_at(place, start, is_flat=True))
        if not given.no_index:
            for place in filter(None, [*given.extra_index_url, given.index_url]):
                indexes.append(index_at(place, self.root))
        self.sources += sources_with_indexes(
            indexes, are_all=given.no_index or bool(given.index_url)
        )
        self.sources += PackageSources(trusted_hosts=tuple(given.trusted_host))

    def _add_place(self, text: str, folder: Path) -> None:
        place, _, marker = text.partition("; " if "://" in text else ";")
        if re.match(r"[\w.-]+(\[.*\])? *@ *(git\+|file:|https?:)", place):
            self.add_requirement(str(_requirement_with_address(text)), folder)
            return
        place, extras = place.strip(), ""
        if found := re.fullmatch(r"([^#]*)\[([\w, .-]*)\]", place):
            place, extras = found[1], found[2]
        source = direct_at(place, self.root)
        # pip starts from where it is run, which may as well be the file's own folder.
        beside_the_file = direct_at(place, folder)
        is_beside = _is_installable(beside_the_file) or beside_the_file.location == str(self.root)
        if source.kind == "path" and is_beside and not _is_installable(source):
            source = beside_the_file
        all_extras = (*source.extras, *re.findall(r"[\w.-]+", extras))
        self.add_direct(replace(source, extras=all_extras, marker=marker.strip()))


class Places(Wanted):
    """Only the paths and addresses in a list that is not installed, such as that for the docs.

    Nothing else in such a list matters, so a fault on another line does not stop the tests.
    """

    def add_line(self, line: str, folder: Path) -> None:
        """Add a line if it gives a place, or includes a file. Raises `ValueError`."""
        # A variable that is not set matters only once its package is fetched.
        line = re.sub(r"\$\{(\w+)\}", lambda found: os.getenv(found[1], f"${found[1]}"), line)
        if included := _INCLUDES_A_FILE.match(line.strip()):
            path = folder / included[1].strip("'\"")
            if os.path.isfile(path) and path.resolve() not in self._reading:
                self.add_file(path)
        elif _GIVES_A_PLACE.match(line.strip()):
            super().add_line(line, folder)


def with_marker(requirement: str, marker: str) -> str:
    """Limit a requirement, which holds no address, by one more environment marker."""
    if not marker:
        return requirement
    wanted, _, earlier = requirement.partition(";")
    return f"{wanted} ; ({earlier}) and ({marker})" if earlier else f"{wanted} ; {marker}"


def expand_variables(text: str) -> str:
    """Fill in each `${NAME}`, as pip does. Raises `ValueError` if the variable is not set."""

    def value(found: re.Match[str]) -> str:
        if found[1] not in os.environ:
            raise ValueError(f"the variable {found[1]} is not set; set it, and run again")
        return os.environ[found[1]]

    return re.sub(r"\$\{([A-Z0-9_]+)\}", value, text)


def _requirement_with_address(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement:
        raise ValueError(f"{text!r} is not a requirement; write it like 'name @ address'") from None


def _without_options(line: str) -> str:
    return re.split(r"\s(?:--\w|-C)", line)[0].strip()


def _included_file(name: str, folder: Path) -> Path:
    if "://" in name:
        raise ValueError(f"{name} is not fetched; save that file beside this one, and name it")
    return folder / name


def _is_installable(source: Direct) -> bool:
    path = Path(source.location, source.subdirectory)
    marks = (path, path / "pyproject.toml", path / "setup.py", path / "setup.cfg")
    return any(map(os.path.isfile, marks))


class _Parser(argparse.ArgumentParser):
    def __init__(self) -> None:
        # pip takes the start of an option for the whole, as in `--extra-index`.
        super().__init__(add_help=False, allow_abbrev=True)
        self.add_argument("names", nargs="*")
        for name in ("requirement", "constraint", "editable", "find-links"):
            self.add_argument(f"--{name}", f"-{name[0]}", action="append", default=[])
        self.add_argument("--index-url", "-i", "--index", "--pypi-url", "--default-index")
        self.add_argument("--extra-index-url", action="append", default=[])
        self.add_argument("--trusted-host", action="append", default=[])
        self.add_argument("--no-index", action="store_true")
        self.add_argument("--upgrade", "-U", action="store_true")
        self.add_argument("--pre", action="store_true")
        self.add_argument("-q", "-v", "-I", action="count")
        self.add_argument(*_IGNORED_WITH_A_VALUE.split())

    def error(self, message: str) -> NoReturn:
        raise ValueError(message)
