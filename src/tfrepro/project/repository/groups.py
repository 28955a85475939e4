"""Choosing, among a project's extras, groups or requirements files, those that its tests need."""

import re
from collections.abc import Iterable

from packaging.utils import canonicalize_name

_FOR_TESTS = re.compile(r"(unit-?|hatch-)?test(s|ing)?")
_FOR_DEVELOPERS = re.compile(r"dev(el(op(ment)?)?)?")


def for_tests(names: Iterable[str]) -> list[str]:
    """Pick the names that stand for tests; or if there are none, those for development."""
    listed = list(names)
    for pattern in (_FOR_TESTS, _FOR_DEVELOPERS):
        if found := [name for name in listed if pattern.fullmatch(canonicalize_name(name))]:
            return found
    return []
