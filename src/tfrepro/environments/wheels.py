"""Which Pythons and machines a wheel is for."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.tags import Tag

PYTHONS = tuple(f"3.{minor}" for minor in range(5, 20))
_PLATFORM_TAGS = {
    "linux-x86_64": r"manylinux.*_x86_64",
    "linux-aarch64": r"manylinux.*_aarch64",
    "macos-aarch64": r"macosx.*_(arm64|universal2)",
    "macos-x86_64": r"macosx.*_(x86_64|intel|universal2)",
    "windows-x86_64": r"win_amd64",
}
PLATFORMS = tuple(_PLATFORM_TAGS)


@dataclass(frozen=True)
class Wheel:
    """What the index says of one wheel."""

    tags: frozenset[Tag]
    requires_python: str | None = None

    @property
    def is_compiled(self) -> bool:
        """Whether it is built for one kind of machine."""
        return all(tag.platform != "any" for tag in self.tags)

    def suits(self, python: str, platform: str) -> bool:
        """Say whether pip would take it for this minor version of Python."""
        with suppress(InvalidSpecifier):
            if f"{python}.99" not in SpecifierSet(self.requires_python or ""):
                return False
        return any(
            _is_for(tag, int(python.split(".")[1]))
            for tag in self.tags
            if re.fullmatch(f"any|{_PLATFORM_TAGS[platform]}", tag.platform)
        )


def pythons_of(wheels: Iterable[Wheel], platform: str) -> list[str]:
    """List the Pythons that any of these wheels is for, oldest first."""
    found = {python for wheel in wheels for python in PYTHONS if wheel.suits(python, platform)}
    return [python for python in PYTHONS if python in found]


def _is_for(tag: Tag, minor: int) -> bool:
    if not (named := re.fullmatch(r"(cp|py)3(\d*)", tag.interpreter)) or tag.abi.endswith("t"):
        return False
    built_for = int(named[2] or 0)
    return built_for <= minor if named[1] == "py" or tag.abi == "abi3" else built_for == minor
