"""TensorFlow versions as text: ordering them, shortening them, and testing them against ranges."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from typing import Any

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

NIGHTLY = "nightly"
# Parsing a version is slow, and a table asks about the same few for each of its cells.
_REMEMBERED = 4096


@lru_cache(_REMEMBERED)
def minor(version: str) -> str:
    """Shorten a version to its first two parts, so that `2.10.1` becomes `2.10`."""
    return ".".join(version.split(".")[:2])


@lru_cache(_REMEMBERED)
def column(version: str) -> str:
    """Name a version's column in the table: `nightly` for any nightly, or else the version."""
    return NIGHTLY if version == NIGHTLY or Version(version).is_devrelease else version


def is_among(version: str, chosen: list[str]) -> bool:
    """Say whether a `--tf` value's releases include this one, or its rolling column."""
    return version in chosen or column(version) in chosen


@lru_cache(_REMEMBERED)
def order(version: str) -> tuple[bool, Version]:
    """Make a key that sorts versions oldest first, with `nightly` last."""
    return (version == NIGHTLY, Version("0" if version == NIGHTLY else version))


def specifier(text: str) -> SpecifierSet:
    """Read a specifier (`>=2.10,<2.16`), a release (`2.10`) or a span of minors (`2.8-2.12`)."""
    if span := re.fullmatch(r"(\d+\.\d+)-(\d+)\.(\d+)", text):
        text = f">={span[1]},<{span[2]}.{int(span[3]) + 1}"
    elif re.fullmatch(r"\d+\.\d+(\.\d+)?", text):
        text = f"=={text}.*"
    try:
        return SpecifierSet(text)
    except InvalidSpecifier:
        raise ValueError(f"{text!r} is not a version range; write it like '>=2.10,<2.16'") from None


@lru_cache(_REMEMBERED)
def within(version: str, text: str | None) -> bool:
    """Whether `version` is in the range. A nightly counts as the release that it leads to."""
    return text is None or specifier(text).contains(Version(version).base_version)


def asks_for_tf_keras(variables: Mapping[str, str]) -> bool:
    """Say whether these variables make `tf.keras` Keras 2. TensorFlow takes only these values."""
    return variables.get("TF_USE_LEGACY_KERAS") in ("true", "True", "1")


def label(version: str, columns: Sequence[str]) -> str:
    """Name a release by its minor version if it is a column, or else in full or as `nightly`."""
    return minor(version) if version in columns else column(version)


class ReleaseSet(Set[str]):
    """An unchangeable set of releases, which iterates from the oldest to the newest.

    It has the usual operators of a set. As a field of a model it is a list of versions in JSON.

    >>> failing = ReleaseSet(["2.12.1", "2.6.5", "2.7.4"])
    >>> failing.describe(among=["2.6.5", "2.7.4", "2.8.4", "2.12.1"])
    '2.6–2.7, 2.12'
    """

    def __init__(self, releases: Iterable[str] = ()) -> None:
        self._releases = frozenset(releases)

    def __contains__(self, release: object) -> bool:
        return release in self._releases

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._releases, key=order))

    def __len__(self) -> int:
        return len(self._releases)

    def __hash__(self) -> int:
        return hash(self._releases)

    def __repr__(self) -> str:
        return f"ReleaseSet({list(self)})"

    def __and__(self, other: Set[Any]) -> "ReleaseSet":
        return ReleaseSet(self._releases.intersection(other))

    def __or__(self, other: Set[Any]) -> "ReleaseSet":
        return ReleaseSet(self._releases.union(other))

    def __sub__(self, other: Set[Any]) -> "ReleaseSet":
        return ReleaseSet(self._releases.difference(other))

    def runs(self, among: Sequence[str]) -> list[list[str]]:
        """Split the set into runs of releases that are neighbours in `among`.

        A release that `among` lacks is a run by itself, since nothing is known of its neighbours.
        """
        previous = dict(zip(among[1:], among, strict=False))
        runs: list[list[str]] = []
        for release in self:
            if runs and previous.get(release) == runs[-1][-1]:
                runs[-1].append(release)
            else:
                runs.append([release])
        return runs

    def describe(self, among: Sequence[str]) -> str:
        """Write the set for people, as in `2.6–2.9, 2.12`. `among` is all measured releases."""
        spans = []
        for run in self.runs(among):
            first, last = label(run[0], among), label(run[-1], among)
            spans.append(first if first == last else f"{first}–{last}")
        return ", ".join(spans)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema  # Slow to import, and loaded by now.

        as_list = core_schema.list_schema(core_schema.str_schema())
        as_json = core_schema.plain_serializer_function_ser_schema(list, return_schema=as_list)
        return core_schema.no_info_after_validator_function(cls, as_list, serialization=as_json)
