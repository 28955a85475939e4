"""TensorFlow versions as text: ordering them, shortening them, and testing them against ranges."""

import re
from collections.abc import Mapping

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

NIGHTLY = "nightly"


def minor(version: str) -> str:
    """Shorten a version to its first two parts, so that `2.10.1` becomes `2.10`."""
    return ".".join(version.split(".")[:2])


def column(version: str) -> str:
    """Name a version's column in the table: `nightly` for any nightly, or else the version."""
    return NIGHTLY if version == NIGHTLY or Version(version).is_devrelease else version


def is_among(version: str, chosen: list[str]) -> bool:
    """Say whether a `--tf` value's releases include this one, or its rolling column."""
    return version in chosen or column(version) in chosen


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


def within(version: str, text: str | None) -> bool:
    """Whether `version` is in the range. A nightly counts as the release that it leads to."""
    return text is None or specifier(text).contains(Version(version).base_version)


def asks_for_tf_keras(variables: Mapping[str, str]) -> bool:
    """Say whether these variables make `tf.keras` Keras 2. TensorFlow takes only these values."""
    return variables.get("TF_USE_LEGACY_KERAS") in ("true", "True", "1")
