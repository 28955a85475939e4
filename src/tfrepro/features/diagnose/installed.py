"""The versions of TensorFlow, Keras and Python that a log reveals."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tfrepro.features.diagnose.errors import MAX_LENGTH

# For text in lower case. Each pattern begins with a plain word, which makes the search quick.
_VERSION = r"(?P<version>\d\.\d{1,2}(?:\.\d{1,2})?)(?!\d)"
_FOLDER = r"(?<=[/\\.]python)\.?(?P<version>[23]\.?\d\d?)"
_BUILD = r"(?:[-_](?:cpu|gpu|intel|macos))?"


def _of_package(name: str) -> list[str]:
    """List the ways of saying that a package is there, and not just wanted, tried or removed."""
    whole = rf"{name}(?<![\w.:/\\-]{name}){_BUILD}"
    return [
        rf"\n{name}{_BUILD}=={_VERSION}\w*(?=\r?\n)",
        rf"{name}(?<=[/\\]{name})-{_VERSION}-py[\d.]+\.egg[/\\]",
        rf"{whole}(?:(?: version|\.__version__):? |: |  |\r?\nversion: ) *{_VERSION}",
        rf"{whole} {_VERSION}\S* requires \S+ but you",
        rf"have {whole} {_VERSION}\S* which is incompatible",
        rf"requirement already satisfied: {whole}(?![\w-]).* \({_VERSION}\S*\)",
        rf"successfully installed (?:\S+ )*?{whole}-{_VERSION}",
    ]


# For each, signs in order of weight. Among those of one weight, the last in the log counts.
_SIGNS = {
    "tensorflow": [_of_package("tensorflow")],
    "keras": [_of_package("keras")],
    "python": [
        [rf"python{_FOLDER}[/\\_]"],
        [rf"python(?: version:? | (?=[\d.]+(?: \(| \||, pytest))){_VERSION}"],
        [rf"python{_FOLDER}[/\\](?:lib[/\\])?(?:site|dist)-packages[/\\](?:tensorflow|keras)"],
    ],
}


@dataclass(frozen=True)
class Installed:
    """Each version that a log gives. Python's is a minor."""

    tensorflow: str | None = None
    keras: str | None = None
    python: str | None = None


class VersionReader:
    """Notes the versions in a log, as it passes on its way to another reader."""

    def __init__(self) -> None:
        self._best: dict[str, tuple[int, str]] = {}

    @property
    def installed(self) -> Installed:
        """What has been seen so far."""
        found = {name: version for name, (_, version) in self._best.items()}
        if python := found.get("python"):
            # Windows writes its folder as Python310.
            found["python"] = f"{python[0]}.{python[1:].lstrip('.').partition('.')[0]}"
        return Installed(**found)

    def watch(self, pieces: Iterable[str]) -> Iterator[str]:
        """Yield a log's pieces unchanged."""
        rest = "\n"
        for piece in pieces:
            text = rest + piece.lower()
            # A line that is not finished may end in half a version.
            end = text.rfind("\n") + 1
            self._read(text[:end])
            # `pip show` gives a version on the line after the name.
            rest = text[text.rfind("\n", 0, max(0, end - 1)) + 1 :]
            rest = f"\n{rest[-MAX_LENGTH:]}"
            yield piece
        self._read(f"{rest}\n")

    def _read(self, text: str) -> None:
        for name, signs in _SIGNS.items():
            for weight, patterns in enumerate(signs if name in text else ()):
                found = [each for pattern in patterns for each in re.finditer(pattern, text)]
                if found and weight >= self._best.get(name, (0, ""))[0]:
                    self._best[name] = weight, max(found, key=re.Match.end)["version"]
