"""What installed packages say that they need, and whether they have it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfrepro.formats import TENSORFLOW_NAMES


def plain_name(name: str) -> str:
    """Normalize a package's name, and call every build of TensorFlow `tensorflow`."""
    return "tensorflow" if canonicalize_name(name) in TENSORFLOW_NAMES else canonicalize_name(name)


class Declared:
    """The requirements of each package in one environment, from their `Requires-Dist` lines."""

    def __init__(
        self,
        lines: Mapping[str, Sequence[str]],
        versions: Mapping[str, str],
        markers: Mapping[str, str],
    ) -> None:
        self.versions = {plain_name(name): version for name, version in versions.items()}
        self._lines = {plain_name(name): found for name, found in lines.items()}
        self._markers = markers

    def requirements(self, package: str, extra: str = "") -> list[Requirement]:
        """List what a package asks for on this Python, without markers."""
        found = []
        for line in self._lines.get(package, ()):
            with suppress(InvalidRequirement):
                wanted = Requirement(line)
                if not wanted.marker or wanted.marker.evaluate({**self._markers, "extra": extra}):
                    wanted.marker = None
                    found.append(wanted)
        return found

    def closure(self, packages: Iterable[str]) -> set[str]:
        """Find the installed packages that these bring in, themselves included."""
        found = list(packages)
        for package in found:
            found += {plain_name(r.name) for r in self.requirements(package)} - set(found)
        return set(found) & self.versions.keys()

    def between(self, first: str, second: str) -> list[str]:
        """Quote what each of two packages asks of the other."""
        quotes = []
        for package, other in ((first, second), (second, first)):
            for wanted in self.requirements(package):
                if plain_name(wanted.name) == other:
                    quotes.append(_quote(package, wanted))
        return quotes

    def unmet(self, packages: Iterable[str]) -> list[str]:
        """Quote each requirement of these packages that the environment does not meet."""
        quotes = []
        for package in sorted(packages):
            for wanted in self.requirements(package):
                version = self.versions.get(plain_name(wanted.name))
                if version is None or not wanted.specifier.contains(version, prereleases=True):
                    quotes.append(_quote(package, wanted))
        return quotes


def _quote(package: str, wanted: Requirement) -> str:
    """Write a requirement with its lower bound first, as in `keras requires numpy>=1.22,<2`."""
    bounds = ",".join(sorted(map(str, wanted.specifier), key=lambda b: (b[0] != ">", b)))
    return f"{package} requires {canonicalize_name(wanted.name)}{bounds}"
