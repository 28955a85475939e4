"""Sets of characters as ranges, written so that Python and JavaScript read them alike."""

import sys
from collections.abc import Iterable

Ranges = list[tuple[int, int]]

DIGIT = [(0x30, 0x39)]
SPACE = [(0x09, 0x0D), (0x1C, 0x20)]
# JavaScript's \w is ASCII alone. These are Unicode's alphabets, with a few marks among them.
WORD = [*DIGIT, (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A), (0xC0, 0x1FFF), (0x3040, 0xD7FF)]


def of(characters: Iterable[str]) -> Ranges:
    return [(ord(character), ord(character)) for character in characters]


def holds(ranges: Ranges, character: str) -> bool:
    return any(low <= ord(character) <= high for low, high in ranges)


def complement(ranges: Ranges) -> Ranges:
    gaps, start = [], 0
    for low, high in sorted(ranges):
        if start < low:
            gaps.append((start, low - 1))
        start = max(start, high + 1)
    return gaps + [(start, sys.maxunicode)] * (start <= sys.maxunicode)


def in_either_case(ranges: Ranges) -> Ranges:
    letters = (chr(code) for low, high in ranges for code in range(low, min(high, 0x5FF) + 1))
    return ranges + of(other for c in letters if len(other := c.swapcase()) == 1 and other != c)


def source(ranges: Ranges) -> str:
    if len(ranges) == 1 and ranges[0][0] == ranges[0][1]:
        return _escaped(ranges[0][0])
    outside = complement(ranges)
    if not outside or not ranges:
        return r"[\s\S]" if ranges else r"[^\s\S]"
    negated = outside[-1][1] < sys.maxunicode
    listed = outside if negated else complement(outside)
    spans = ("-".join(map(_escaped, dict.fromkeys(span))) for span in listed)
    return f"[{'^' * negated}{''.join(spans)}]"


def _escaped(code: int) -> str:
    if code > 0xFFFF or chr(code).isalnum() or chr(code) in " _":
        return chr(code)
    return f"\\x{code:02x}" if code <= 0xFF else f"\\u{code:04x}"
