"""Which Python, CUDA and version of each package goes with a release, in sentences.

The pages of the releases and the packages lead with these, and the box gives them.
"""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from packaging.requirements import Requirement

from tfrepro import versions
from tfrepro.environments.platforms import LOCKED
from tfrepro.features.stack.choosing import PackageSet, assemble
from tfrepro.features.stack.faults import KerasFault, known_faults
from tfrepro.features.stack.machines import NAMES, Machine
from tfrepro.record.record import Record
from tfrepro.record.surveys.packages import words
from tfrepro.record.surveys.packages.pages import PackagePages
from tfrepro.record.surveys.packages.pairs import Measured
from tfrepro.record.surveys.packages.sheet import TENSORFLOW

# The packages that a release's first sentence names, and that a command for pip always pins.
_MOST_ASKED = ("numpy", "keras", "protobuf")


@dataclass(frozen=True)
class PairingAnswer:
    """A sentence that answers, the command that acts on it if there is one, and what else holds."""

    sentence: str
    command: str = ""
    notes: Sequence[str] = ()


class Release:
    """One surveyed release, with all that was tried beside it."""

    def __init__(self, record: Record, tf: str, faults: Sequence[KerasFault]) -> None:
        self.packages = record.packages.packages(tf)
        self.sheet = self.packages[TENSORFLOW].sheet
        self.pythons = self.sheet.attempts[0].pythons
        self._name = f"TensorFlow {versions.minor(tf)}"
        self._wheels = record.wheels
        self._faults = faults

    @cached_property
    def stack(self) -> PackageSet:
        """The set that `tfrepro stack` gives."""
        return assemble(self.packages, faults=self._faults)

    def summary(self) -> PairingAnswer:
        """Name the Pythons, and the version to install of each package that is most asked about."""
        sentence = self._wheels_in_words()
        chosen = []
        for member in self.stack.members:
            if member.package in _MOST_ASKED:
                chosen.append(f"{member.measured.sheet.title} {member.version}")
        if chosen:
            sentence += f" On {self.sheet.python} it works with {_listed(chosen)}."
        return PairingAnswer(sentence, _command(self.stack), [self._how_it_was_run()])

    def python(self) -> PairingAnswer:
        """Name the Pythons that have wheels, and each system on which they are others."""
        notes = [f"That is on x86-64 Linux. It was run on Python {self.sheet.python} alone."]
        for platform, there in self.pythons_by_platform.items():
            if tuple(there) != self.pythons:
                notes.append(self.wheels_on(platform))
        return PairingAnswer(self._wheels_in_words(), notes=notes)

    @cached_property
    def pythons_by_platform(self) -> dict[str, Sequence[str]]:
        """The Pythons that have wheels, on each platform for which the record lists them."""
        platforms = NAMES if self._wheels else [LOCKED]
        return {each: Machine(each, self._wheels).pythons(self.sheet) for each in platforms}

    def wheels_on(self, platform: str) -> str:
        """Say for which Pythons the release has wheels on one platform."""
        name = NAMES[platform]
        _, tf = Machine(platform, self._wheels).tensorflow(self.sheet.tf)
        if pythons := self.pythons_by_platform[platform]:
            return f"On {name}, TensorFlow {tf} has wheels for Python {words.pythons(pythons)}."
        return f"TensorFlow {tf} has no wheels for {name}."

    def cuda(self) -> PairingAnswer:
        """Say what the wheel was built for."""
        cuda = self.sheet.cuda
        sentence = f"The record has no CUDA version for {self._name}."
        if cuda and cuda.cuda:
            sentence = f"{self._name} is built for CUDA {cuda.cuda} and cuDNN {cuda.cudnn}."
        notes = ["This was read from the wheel for x86-64 Linux. It was not run on a GPU."]
        if not cuda or not cuda.declared:
            return PairingAnswer(sentence, notes=notes)
        notes.append(f"Its and-cuda extra asks for {' and '.join(cuda.declared)}.")
        command = f'python -m pip install "tensorflow[and-cuda]=={self.sheet.tf}"'
        return PairingAnswer(sentence, command, notes)

    def package(self, name: str) -> PairingAnswer:
        """Name the version that `tfrepro stack --with` chooses, and say how the others did."""
        measured = self.packages[name]
        title = measured.sheet.title
        tried = words.ranges(measured) or words.working(measured)
        notes = [f"{tried[0].upper()}{tried[1:]}.", self._how_it_was_run()]
        stack = self.stack
        if not any(member.package == name for member in stack.members):
            # Faults decide only among versions of Keras, and an added package keeps the release's.
            stack = assemble(self.packages, [Requirement(name)])
        member = next((each for each in stack.members if each.package == name), None)
        if member is None:
            return PairingAnswer(self._without_a_set(measured), notes=notes)
        sentence = f"With {self._name}, use {title} {member.version}"
        if member.pairing and member.pairing.state == "keras-2":
            sentence += ", and set `TF_USE_LEGACY_KERAS=1` before importing"
        return PairingAnswer(f"{sentence}.", _command(stack, name), notes)

    def _without_a_set(self, measured: Measured) -> str:
        title = measured.sheet.title
        if measured.usable:
            return f"{title} ran with {self._name}, but no whole set for pip is known."
        if not measured.pairings:
            return f"No {title} was tried with {self._name}."
        return f"No {title} that was tried both installs and works with {self._name}."

    def _how_it_was_run(self) -> str:
        return (
            f"This was run with {self.sheet.tf} and Python {self.sheet.python}, on a CPU on x86-64"
            f" Linux. For another Python, use `tfrepro stack {versions.minor(self.sheet.tf)}"
            " --python X.Y`."
        )

    def _wheels_in_words(self) -> str:
        # An earlier patch may have wheels for other Pythons.
        return f"TensorFlow {self.sheet.tf} has wheels for Python {words.pythons(self.pythons)}."


def releases_of(record: Record, survey: PackagePages) -> dict[str, Release]:
    """Read every release that `tfrepro stack` knows, unless the site shows no package survey."""
    if not survey.releases:
        return {}
    faults = known_faults(record)
    found = {}
    for tf in dict.fromkeys([*record.packages.releases, *survey.releases]):
        if TENSORFLOW in record.packages.packages(tf):
            found[tf] = Release(record, tf, faults)
    return found


def _command(stack: PackageSet, package: str = "") -> str:
    """Write a short command for pip. It leaves the lesser members of a set to pip."""
    if not stack.exists:
        return ""
    pinned = {TENSORFLOW, "tf-keras", package, *_MOST_ASKED}
    requirements = [each.requirement for each in stack.members if each.package in pinned]
    for member in stack.members:
        if member.package == package and member.pairing:
            requirements += member.pairing.deciding.needs
    return f"python -m pip install {shlex.join(requirements)}"


def _listed(items: Sequence[str]) -> str:
    if len(items) == 1:
        return items[0]
    return f"{', '.join(items[:-1])} and {items[-1]}"
