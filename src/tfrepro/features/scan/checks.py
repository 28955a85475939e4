"""Working out a condition on each release, such as `Version(tf.__version__) < Version("2.16")`.

Only the operations listed here are carried out, on versions and literals. No user's code is run.
"""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any

from packaging.version import Version

from tfrepro.features.scan.values import (
    EVERYWHERE,
    UNKNOWN,
    ByRelease,
    Candidate,
    Check,
    Constant,
    Value,
    depends_on_release,
)
from tfrepro.record.surveys.api.names import Releases

Operation = Callable[..., object]
# A condition that does not depend on the release may be true or false on any of them.
ORDINARY = Check(EVERYWHERE, EVERYWHERE)

FUNCTIONS: dict[str, Operation] = {
    "bool": bool,
    "float": float,
    "int": int,
    "len": len,
    "list": tuple,
    "str": str,
    "tuple": tuple,
    **dict.fromkeys(
        ("Version", "LooseVersion", "StrictVersion", "parse", "parse_version"), Version
    ),
}
TEXT_METHODS = (
    *("startswith", "endswith", "split", "rsplit", "partition", "rpartition"),
    *("replace", "join", "strip", "lower", "find"),
)
VERSION_ATTRIBUTES = ("major", "minor", "micro", "release", "base_version", "public")
ARITHMETIC: dict[type[ast.operator], Operation] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    # As numbers, since a text times a number could fill the memory.
    ast.Mult: lambda left, right: float(left) * float(right),
}
_COMPARISONS: dict[type[ast.cmpop], Operation] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
    ast.In: lambda part, whole: part in whole,
    ast.NotIn: lambda part, whole: part not in whole,
}
_LONGEST_TEXT = 40


def literal(value: object) -> Value:
    """Keep a constant that a version could be compared with."""
    is_short_text = isinstance(value, str) and len(value) <= _LONGEST_TEXT
    if is_short_text or isinstance(value, int | float | tuple | Version):
        return frozenset([Constant(value)])
    return UNKNOWN


def is_known(value: Value) -> bool:
    """Say whether a value is one constant, or one result that was worked out from a version."""
    return len(value) == 1 and all(
        isinstance(candidate, Constant | ByRelease) for candidate in value
    )


def apply(operation: Operation, *operands: Value) -> Value:
    """Carry out an operation on each release, as far as its operands are known."""
    if not all(map(is_known, operands)):
        return UNKNOWN
    known = [
        candidate
        for each in operands
        for candidate in each
        if isinstance(candidate, Constant | ByRelease)
    ]
    varying = [candidate for candidate in known if isinstance(candidate, ByRelease)]
    if not varying:
        return literal(_attempt(operation, [candidate.on(0) for candidate in known]))
    results = []
    for index in range(len(varying[0].values)):
        results.append(_attempt(operation, [candidate.on(index) for candidate in known]))
    return frozenset([ByRelease(tuple(results))])


def compare(how: ast.cmpop, left: Value, right: Value) -> Value:
    """Compare two values on each release."""

    def operation(first: Any, second: Any) -> object:
        # LooseVersion can be compared with a text.
        if isinstance(first, Version) and isinstance(second, str):
            second = Version(second)
        if isinstance(second, Version) and isinstance(first, str):
            first = Version(first)
        return _COMPARISONS[type(how)](first, second)

    return apply(operation, left, right)


def truth(value: Value) -> Check:
    """Find the releases on which a value may be true, and those on which it may be false."""
    if not depends_on_release(value):
        return ORDINARY
    true_on = false_on = 0
    for candidate in value:
        check = _truth_of(candidate)
        true_on |= check.true_on
        false_on |= check.false_on
    # Where a flag was given no other value, it is None.
    return Check(true_on, false_on | ~true_on)


def as_value(check: Check) -> Value:
    """Make the value of a condition."""
    return UNKNOWN if check == ORDINARY else frozenset([check])


def all_of(checks: Sequence[Check]) -> Check:
    """Join conditions as `and` does."""
    true_on, false_on = EVERYWHERE, 0
    for check in checks:
        true_on &= check.true_on
        false_on |= check.false_on
    return Check(true_on, false_on)


def any_of(checks: Sequence[Check]) -> Check:
    """Join conditions as `or` does."""
    return all_of([check.negated for check in checks]).negated


def only_on(value: Value, releases: Releases) -> Value:
    """Narrow a flag, such as the `True` of `HAS_CONTRIB = True`, to the releases that set it."""
    if releases == EVERYWHERE:
        return value
    candidates: set[Candidate] = set()
    for candidate in value:
        if isinstance(candidate, Check) or (
            isinstance(candidate, Constant) and candidate.value in (True, False)
        ):
            check = _truth_of(candidate)
            candidates.add(Check(check.true_on & releases, check.false_on & releases))
        else:
            candidates.add(candidate)
    return frozenset(candidates)


def _truth_of(candidate: Candidate) -> Check:
    match candidate:
        case Check():
            return candidate
        case Constant(value):
            return Check(EVERYWHERE, 0) if value else Check(0, EVERYWHERE)
        case ByRelease(values):
            true_on = false_on = 0
            for index, value in enumerate(values):
                # What could not be worked out is None, and may be either.
                if value or value is None:
                    true_on |= 1 << index
                if not value:
                    false_on |= 1 << index
            return Check(true_on, false_on)
    return ORDINARY


def _attempt(operation: Operation, arguments: Sequence[object]) -> object:
    """Give an operation's result, or None if it has none."""
    if any(argument is None for argument in arguments):
        return None
    try:
        result = operation(*arguments)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return None
    if isinstance(result, str) and len(result) > _LONGEST_TEXT:
        return None
    if isinstance(result, list | tuple):
        return tuple(result) if len(result) <= _LONGEST_TEXT else None
    return result
