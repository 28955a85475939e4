"""Rewriting a Python pattern in the syntax that Python and JavaScript share.

The result needs no flags but Python's ASCII and JavaScript's `u`. It is made from Python's own
parse of the pattern, so whatever spelling Python accepts is understood.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, Literal

from tfrepro.answers.diagnose import charsets
from tfrepro.answers.diagnose.charsets import Ranges

# Stands for a line break that may be only a wrap: in the middle of a word, or in place of a space.
WRAP = "\r"
# What `*` and `+` may span in a log, so that one enormous line costs time in proportion.
LONGEST_RUN = 2000

_parser: Any = import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")
_FEW_REPEATS = 8
_CHARACTERS = ("LITERAL", "NOT_LITERAL", "ANY", "IN")
_CATEGORIES = {"DIGIT": charsets.DIGIT, "SPACE": charsets.SPACE, "WORD": charsets.WORD}
_LACKING = {
    "ATOMIC_GROUP": "an atomic group",
    "POSSESSIVE_REPEAT": "a possessive quantifier",
    "GROUPREF_EXISTS": "a conditional group",
    "GROUPREF": "a reference that ignores case, or to a group that may not have matched",
}


class Unportable(ValueError):
    """The pattern uses something that JavaScript lacks, or treats otherwise."""


@dataclass(frozen=True)
class _Scope:
    flags: int
    wrapped: bool
    # Inside a repetition of one character, or of anything more.
    loop: Literal["character", "group"] | None = None
    # A reference to any other group fails in Python, but matches empty text in JavaScript.
    certain_groups: frozenset[int] = frozenset()


def translate(pattern: str, *, wrapped: bool = False) -> str:
    """With `wrapped`, it is for a cleaned log, and matches wherever a WRAP has fallen.

    The exception is a repeated group, inside which a WRAP is taken for a real line break.
    """
    tree = _parser.parse(pattern)
    return _sequence(tree, _Scope(tree.state.flags, wrapped))


def needles(pattern: str) -> tuple[str, ...]:
    """Every match holds one of these, once it is put in lower case and its spaces are removed."""
    return _needles(_parser.parse(pattern))


def _needles(nodes: Any) -> tuple[str, ...]:
    choices: list[tuple[str, ...]] = []
    run = ""
    for op, value in nodes:
        if op.name == "LITERAL" and value < 0x80:
            run += chr(value).lower().strip()
            continue
        choices.append((run,))
        run = ""
        if op.name == "SUBPATTERN":
            choices.append(_needles(value[-1]))
        elif op.name == "BRANCH":
            choices.append(tuple(needle for branch in value[1] for needle in _needles(branch)))
    return max([*choices, (run,)], key=lambda choice: min(map(len, choice)))


def _sequence(nodes: Any, scope: _Scope) -> str:
    parts = []
    for op, value in nodes:
        parts.append(_node(op.name, value, scope))
        if groups := set(_certain_groups([(op, value)])):
            scope = replace(scope, certain_groups=scope.certain_groups | groups)
    return "".join(parts)


def _certain_groups(nodes: Any) -> Iterator[int]:
    for op, value in nodes:
        if op.name == "SUBPATTERN":
            yield from filter(None, (value[0], *_certain_groups(value[-1])))


def _node(op: str, value: Any, scope: _Scope) -> str:
    match op:
        case _ if op in _CHARACTERS:
            return _character(_ranges(op, value, scope.flags), scope)
        case "BRANCH":
            return f"(?:{'|'.join(_sequence(branch, scope) for branch in value[1])})"
        case "SUBPATTERN":
            group, added, removed, body = value
            inside = replace(scope, flags=(scope.flags | added) & ~removed)
            return f"({'' if group else '?:'}{_sequence(body, inside)})"
        case "MAX_REPEAT" | "MIN_REPEAT":
            return _repeat(*value, scope=scope) + "?" * (op == "MIN_REPEAT")
        case "ASSERT" | "ASSERT_NOT":
            behind = value[0] < 0
            # Python looks behind by a fixed width only.
            body = _sequence(value[1], replace(scope, wrapped=scope.wrapped and not behind))
            return f"(?{'<' * behind}{'=' if op == 'ASSERT' else '!'}{body})"
        case "AT":
            return _anchor(value.name, scope)
        case "GROUPREF" if value in scope.certain_groups and not scope.flags & re.IGNORECASE:
            return f"(?:\\{value})"
    raise Unportable(f"it uses {_LACKING.get(op, op.lower())}")


def _repeat(least: int, most: int, body: Any, *, scope: _Scope) -> str:
    limit: int | str = most
    if most == _parser.MAXREPEAT:
        limit = max(least, LONGEST_RUN) if scope.wrapped else ""
    if most > _FEW_REPEATS and not scope.loop:
        is_single = len(body) == 1 and body[0][0].name in _CHARACTERS
        scope = replace(scope, loop="character" if is_single else "group")
    return f"(?:{_sequence(body, scope)}){{{least},{limit}}}"


def _character(ranges: Ranges, scope: _Scope) -> str:
    if not scope.wrapped:
        return charsets.source(ranges)
    is_literal = len(ranges) == 1 and ranges[0][0] == ranges[0][1]
    is_blank = any(charsets.holds(ranges, blank) for blank in " \t\n")
    # In a loop, a wrap must have one way to match, or a failed search takes exponential time.
    if scope.loop == "group":
        unwrapped = charsets.complement(charsets.complement(ranges) + charsets.of(WRAP))
        return charsets.source(unwrapped + charsets.of(WRAP * charsets.holds(ranges, "\n")))
    if scope.loop == "character" and not is_literal:
        return charsets.source(ranges + charsets.of(WRAP))
    if is_literal and is_blank:
        return r"[ \r\n]"
    return charsets.source(ranges + charsets.of(WRAP * is_blank)) + r"\r?"


def _ranges(op: str, value: Any, flags: int) -> Ranges:
    if op == "ANY":
        return charsets.complement(charsets.of("" if flags & re.DOTALL else "\n"))
    negated = op == "NOT_LITERAL"
    written: Ranges = [] if op == "IN" else [(value, value)]
    named: Ranges = []
    for kind, item in value if op == "IN" else ():
        if kind.name == "NEGATE":
            negated = True
        elif kind.name == "CATEGORY":
            category = _CATEGORIES[item.name.rpartition("_")[2]]
            named += charsets.complement(category) if "_NOT_" in item.name else category
        else:
            written.append(item if kind.name == "RANGE" else (item, item))
    ranges = named + (charsets.in_either_case(written) if flags & re.IGNORECASE else written)
    return charsets.complement(ranges) if negated else ranges


def _anchor(name: str, scope: _Scope) -> str:
    if "BOUNDARY" in name:
        return r"\B" if "NON" in name else r"\b"
    if scope.wrapped:
        # In a log, an exception's message begins after its type.
        return r"(?:(?<![^\r\n])|(?<=: ))" if "BEGINNING" in name else r"(?![^\r\n])"
    inside = r"[\s\S]" if name.endswith("STRING") else r"[^\n]"
    return f"(?<!{inside})" if "BEGINNING" in name else f"(?!{inside})"
