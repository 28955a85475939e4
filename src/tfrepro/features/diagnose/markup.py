"""The text in a JUnit file, or in a notebook's HTML output."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser

JUNIT = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*<testsuites?[\s>]", re.DOTALL
)
_FAILED = re.compile(r"(?:flaky|rerun)?(?:failure|error)")
_BLOCKS = {"div", "li", "p", "pre", "tr", "system-out", "system-err"}


def text_in(markup: Iterable[str]) -> Iterator[str]:
    """Take the tags out of some markup, piece by piece."""
    reader = _Reader()
    for piece in markup:
        reader.feed(piece)
        yield reader.take()
    reader.close()
    yield reader.take()


# An XML parser would refuse a file that is cut short, or that holds colour codes.
class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._text: list[str] = []
        # What a failure's attributes say, for one that turns out to have no text.
        self._summary = ""

    def take(self) -> str:
        text, self._text = "".join(self._text), []
        return text

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if _FAILED.fullmatch(tag):
            kind, message = (dict(attrs).get(name) or "" for name in ("type", "message"))
            self._summary = message if message.startswith(kind) else f"{kind}: {message}"
        elif tag == "br":
            self._text.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if _FAILED.fullmatch(tag):
            self._text.append(f"{self._summary}\n\n")
            self._summary = ""
        elif tag in _BLOCKS:
            self._text.append("\n")

    def handle_data(self, data: str) -> None:
        self._text.append(data)
        if data.strip():
            self._summary = ""

    def unknown_decl(self, data: str) -> None:
        self.handle_data(data.removeprefix("CDATA["))
