"""Putting users' text into HTML and XML so that it stays text."""

import re
from functools import lru_cache

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

# XML forbids most of these, and the rest are invisible or reorder what follows them.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


def printable(text: str) -> str:
    """Replace control characters, and others that are unsafe in a page, with U+FFFD."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def prose(text: str) -> Markup:
    """Escape text for HTML, and turn its `code spans` into code elements."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def sentence(text: str) -> str:
    """Begin a clause with a capital letter, and end it with a full stop."""
    return f"{text[:1].upper()}{text[1:]}."


def paragraphs(text: str) -> list[str]:
    """Split text at blank lines, and put each paragraph on one line."""
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n", text) if part.strip()]


def python(source: str) -> Markup:
    """Turn Python source into HTML with syntax highlighting."""
    return Markup(highlight(source, _LEXER, _FORMATTER))


def python_in_blocks(source: str) -> Markup:
    """Do as `python` does, but quickly for many scripts that share most of their functions."""
    return Markup("\n\n").join(map(_python_block, source.split("\n\n\n")))


@lru_cache(maxsize=1024)
def _python_block(source: str) -> Markup:
    return python(source)


def is_address(text: str) -> bool:
    """Say whether text is an HTTP or HTTPS URL. Others, such as `javascript:`, are not linked."""
    return bool(re.fullmatch(r"https?://\S+", text))
