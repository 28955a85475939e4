"""`diagnose`'s own regular expressions, handed to a browser."""

import re
from collections.abc import Iterable

_FLAGS = r"\(\?([im]+)\)"
_PIECE = r"(?s)\\.|\(\?P<|."
# JavaScript's `\w` knows only ASCII, and would read `logé` as `log`.
_WORD = r"\p{L}\p{N}_"


def for_script(pattern: str) -> tuple[str, str]:
    """Give the arguments of `RegExp`. This is for our own patterns, and checks nothing."""
    flags = "u"
    if inline := re.match(_FLAGS, pattern):
        flags, pattern = flags + inline[1], pattern[inline.end() :]
    pieces = []
    is_in_class = False
    for piece in re.findall(_PIECE, pattern):
        if piece in ("[", "]"):
            is_in_class = piece == "["
        if piece == r"\w":
            piece = _WORD if is_in_class else f"[{_WORD}]"
        elif piece == "(?P<":
            piece = "(?<"
        elif re.fullmatch(r"\\[-\"' #&~]", piece):
            # With the `u` flag, only a character of the syntax may be escaped.
            piece = rf"\x{ord(piece[1]):x}"
        pieces.append(piece)
    return "".join(pieces), flags


def steps_for_script(steps: Iterable[tuple[str, str]]) -> list[tuple[tuple[str, str], str]]:
    """Convert some patterns with their replacements, for `substitute` in static/errors.js."""
    return [(for_script(old), re.sub(r"\\(\d)", r"$\1", new)) for old, new in steps]
