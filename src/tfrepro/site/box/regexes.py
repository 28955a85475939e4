"""`diagnose`'s own regular expressions, handed to a browser."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_PIECE = re.compile(r"\\.|\(\?P<|.", re.DOTALL)
# JavaScript's `\w` knows only ASCII, and would read `logé` as `log`.
_WORD = r"\p{L}\p{N}_"
_SPELLINGS = {"(?P<": "(?<", r"\"": '"', r"\'": "'"}


def for_script(pattern: re.Pattern[str] | str) -> tuple[str, str]:
    """Give the arguments of `RegExp`. This is for our own patterns, and checks nothing."""
    compiled, pieces, is_in_class = re.compile(pattern), [], False
    for piece in _PIECE.findall(compiled.pattern):
        is_in_class = piece == "[" or (is_in_class and piece != "]")
        word = _WORD if is_in_class else f"[{_WORD}]"
        pieces.append(word if piece == r"\w" else _SPELLINGS.get(piece, piece))
    flags = "i" * bool(compiled.flags & re.I) + "m" * bool(compiled.flags & re.M)
    return "".join(pieces), f"u{flags}"


@dataclass(frozen=True)
class Digest:
    """Reduces a message to what two reports of one error share, here and in a browser alike."""

    # Each pattern with its replacement, in order.
    steps: Sequence[tuple[str, str]]
    token: str

    def of(self, text: str) -> str:
        """Take the steps, and list the tokens that are left, each followed by a space."""
        for pattern, replacement in self.steps:
            text = re.sub(pattern, replacement, text)
        return "".join(f"{token} " for token in re.findall(self.token, text.lower()))

    def for_script(self) -> dict[str, object]:
        """Return what `digest` in static/recorded.js takes."""
        steps = [(for_script(old), re.sub(r"\\(\d)", r"$\1", new)) for old, new in self.steps]
        return {"steps": steps, "token": for_script(self.token)}
