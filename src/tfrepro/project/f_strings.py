"""Rewriting the f-strings of Python 3.12, which may nest their own quotes, for an older parser.

`f"{row["a"]} of {total}"` becomes `"".format((row["a"]), (total), )`. The text is lost, but every
expression is kept, on its own line. The result is for reading, and not for running.
"""

import re

_OPENING = re.compile(r"""(?P<prefix>[bfru]{0,2})(?P<quote>'''|\"\"\"|'|")""", re.IGNORECASE)
# A word, a comment, a continued line, a comparison, or any one character.
_PIECE = re.compile(r"\w+|#[^\n]*|\\\n|[=!<>]=|.", re.DOTALL)
_NAMED_CHARACTER = re.compile(r"\\N\{[^}\n]*\}")


def without_f_strings(source: str) -> str | None:
    """Rewrite each f-string as a call. None if a string is not closed."""
    try:
        return _Rewriter(source).code(is_field=False)
    except (ValueError, RecursionError):
        return None


class _Rewriter:
    """Each method reads one construct from `_at` on, and gives what is to stand for it."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._at = 0

    def code(self, *, is_field: bool) -> str:
        """Read the whole file, or the expression in an f-string's braces."""
        parts = []
        depth = 0
        follows_string = False
        while found := _PIECE.match(self._source, self._at):
            piece = found[0]
            if opening := _OPENING.match(self._source, self._at):
                # Strings that stand side by side are joined, which calls are not.
                if follows_string:
                    parts.append("+")
                parts.append(self._string(opening))
                follows_string = True
                continue
            if is_field and depth == 0 and piece in ("}", "!", ":", "="):
                break
            if piece in ("(", "[", "{"):
                depth += 1
            elif piece in (")", "]", "}"):
                depth -= 1
            ends_statement = piece == "\n" and depth == 0 and not is_field
            if ends_statement or not (piece.isspace() or piece.startswith(("#", "\\"))):
                follows_string = False
            parts.append(piece)
            self._at = found.end()
        return "".join(parts)

    def _string(self, opening: re.Match[str]) -> str:
        prefix, quote = opening["prefix"].lower(), opening["quote"]
        self._at = opening.end()
        if "f" in prefix:
            return f'"".format({self._text(quote, is_raw="r" in prefix)})'
        while not self._take(quote):
            if self._next() == "\\":
                self._next()
        return self._source[opening.start() : self._at]

    def _text(self, end: str, *, is_raw: bool) -> str:
        """Read an f-string's text up to its quote, or a field's format up to its brace."""
        parts = []
        while not self._take(end):
            if not is_raw and (named := _NAMED_CHARACTER.match(self._source, self._at)):
                self._at = named.end()
                continue
            if end != "}" and self._take("{{"):
                continue
            character = self._next()
            if character == "\\" and not self._source.startswith(("{", "}"), self._at):
                character = self._next()
            if character == "{":
                parts.append(f"({self.code(is_field=True)}), ")
                parts.append(self._text("}", is_raw=is_raw))
            elif character == "\n":
                parts.append(character)
        return "".join(parts)

    def _take(self, text: str) -> bool:
        is_next = self._source.startswith(text, self._at)
        if is_next:
            self._at += len(text)
        return is_next

    def _next(self) -> str:
        if self._at >= len(self._source):
            raise ValueError("a string is not closed")
        self._at += 1
        return self._source[self._at - 1]
