"""Reading what people ask pip for: a requirements file, or the words after `pip install`."""

import argparse
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from packaging.requirements import Requirement

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.formats import TENSORFLOW_NAMES, check_requirement, package_name

BUILDS = {*TENSORFLOW_NAMES, "tf-nightly-cpu", "tf-nightly-gpu", "intel-tensorflow"} | {
    f"tensorflow-{build}" for build in ("macos", "metal", "intel", "rocm", "cpu-aws")
}
# Pinned beside TensorFlow, these were pinned to suit it.
_FOLLOWERS = re.compile(r"keras|tf-keras|tensorboard.*|tensorflow-(estimator|io-gcs-filesystem)")
_WITH_A_VALUE = (
    *("--extra-index-url", "--find-links", "-f", "--trusted-host", "--target", "-t", "--prefix"),
    *("--no-binary", "--only-binary", "--upgrade-strategy", "--progress-bar", "--cache-dir"),
    *("--root-user-action", "--python", "--use-deprecated", "--use-feature", "--timeout"),
)


@dataclass
class Wanted:
    """Requirements, gathered from any number of files and command lines."""

    named: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)
    # Addresses and folders, which cannot be locked.
    left_out: list[str] = field(default_factory=list)
    upgrades: list[str] = field(default_factory=list)
    _reading: list[Path] = field(default_factory=list)

    def add_file(self, path: Path) -> None:
        """Add a requirements file, and those that it includes. Raises `InputError`."""
        if path.resolve() in self._reading:
            raise InputError(f"{path}: includes itself; remove that line")
        self._reading.append(path.resolve())
        lines = files.read_text(path).replace("\xa0", " ").split("\n")
        line = ""
        for number, text in enumerate([*lines, ""], start=1):
            line += re.sub(r"(^|\s)#.*", "", text).rstrip()
            if line.endswith("\\"):
                line = line[:-1]
                continue
            try:
                self._add_line(line.strip(), path.parent)
            except ValueError as error:
                raise InputError(f"{path}:{number}: {error}") from None
            line = ""
        self._reading.pop()

    def add_arguments(self, words: Sequence[str], folder: Path) -> None:
        """Add the arguments of a `pip install` that is run in `folder`. Raises `ValueError`."""
        given = _Parser().parse_known_intermixed_args(words)[0]
        if given.index_url and self._reading:
            # The same names on the usual index may be a stranger's packages.
            raise ValueError("names an index; remove the line, and set PIP_INDEX_URL instead")
        before = len(self.named)
        for word in given.names:
            self._add_one(word)
        self.upgrades += self.named[before:] if given.upgrade else []
        self.left_out += given.editable
        for name in given.requirement:
            self.add_file(folder / name)
        for name in given.constraint:
            (limits := Wanted(_reading=self._reading)).add_file(folder / name)
            self.constraints += limits.named

    @property
    def requirements(self) -> list[str]:
        """What to install beside a release."""
        kept = [r for r in self.named if r not in self.giving_way and package_name(r) != "pip"]
        names = set(map(package_name, kept))
        return [*kept, *(limit for limit in self.constraints if package_name(limit) in names)]

    @property
    def giving_way(self) -> list[str]:
        """TensorFlow itself, and what was pinned along with it: each release brings its own."""
        builds = [r for r in self.named if package_name(r) in BUILDS]
        if not any(Requirement(build).specifier for build in builds):
            return builds
        return builds + [r for r in self.named if _FOLLOWERS.fullmatch(package_name(r))]

    def notices(self, place: str) -> list[str]:
        """Say how what is installed differs from what pip would install."""
        pins = [r for r in self.giving_way if Requirement(r).specifier]
        latest = [r for r in self.upgrades if r in self.requirements and r == Requirement(r).name]
        said = {
            "gives way to each release's own": pins,
            "comes as it was in each release's day; name a version for a later one": latest,
            "is not installed: only packages on an index can be": self.left_out,
        }
        return [f"{place}: `{' '.join(names)}` {text}" for text, names in said.items() if names]

    def _add_line(self, line: str, folder: Path) -> None:
        if line.startswith("-"):
            self.add_arguments(shlex.split(line), folder)
        elif line:
            self._add_one(re.split(r"\s--\w", line)[0].strip())

    def _add_one(self, text: str) -> None:
        if re.search(r"^\.|[/\\{$]|\.(whl|zip|tar\.gz)$", text):
            self.left_out.append(text)
        else:
            self.named.append(check_requirement(text))


class _Parser(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False)
        self.add_argument("names", nargs="*")
        for name in ("requirement", "constraint", "editable"):
            self.add_argument(f"--{name}", f"-{name[0]}", action="append", default=[])
        self.add_argument("--index-url", "-i")
        self.add_argument("--upgrade", "-U", action="store_true")
        self.add_argument("-q", "-v", "-I", action="count")
        self.add_argument(*_WITH_A_VALUE)

    def error(self, message: str) -> NoReturn:
        raise ValueError(message)
