"""Printing lines, paragraphs and columns to a terminal, or to a pipe."""

import logging
import os
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from tfrepro import masking

Part = str | tuple[str, str]


class Terminal:
    """Prints text as text: nothing in it is taken for markup or for a control sequence."""

    def __init__(self, stream: TextIO) -> None:
        self.console = Console(file=stream, soft_wrap=True, highlight=False, markup=False)

    def say(self, *parts: Part) -> None:
        """Print one line. A part is text, or text with its style."""
        self._print(_text(*parts))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[Part]]) -> None:
        """Print columns. On a terminal the last one wraps; elsewhere nothing does."""
        table = RichTable(box=None, pad_edge=False, show_header=any(header))
        for index, name in enumerate(header, start=1):
            table.add_column(_text(name), no_wrap=index < len(header), overflow="fold")
        for row in rows:
            table.add_row(*map(_text, row))
        width = self.console.width if self.console.is_terminal else 10_000
        for line in self.console.render_lines(
            table, self.console.options.update_width(width), pad=False
        ):
            text = Text.assemble(*((part.text, part.style or "") for part in line))
            text.rstrip()
            self._print(text)

    def grid(
        self, headings: Mapping[str, str], rows: Sequence[tuple[str, Mapping[str, Part]]]
    ) -> None:
        """Print named rows under some headings, each of which has a key. A gap shows as a dot.

        A narrow terminal gets the columns in several blocks, rather than wrapped lines.
        """
        if not rows:
            return
        parts = [*headings.values(), *(part for _, row in rows for part in row.values())]
        column_width = 2 + max(6, *(len(_text(part)) for part in parts))
        per_block = len(headings)
        if self.console.is_terminal:
            room = self.console.width - max(len(name) for name, _ in rows)
            per_block = max(1, room // column_width)
        keys = list(headings)
        for start in range(0, len(keys), per_block):
            block = keys[start : start + per_block]
            lines = [[name, *(row.get(key, ("·", "dim")) for key in block)] for name, row in rows]
            self.say()
            self.table(["", *(headings[key] for key in block)], lines)

    def _print(self, text: Text) -> None:
        text.plain = without_commands(text.plain)
        self.console.print(text)

    def heading(self, text: str) -> None:
        """Print a blank line, and then the text in bold."""
        self.say("\n", (text, "bold"))

    def paragraph(self, text: str, indent: str = "  ") -> None:
        """Print text indented, and wrapped to the terminal's width or 100 columns at most."""
        width = min(self.console.width, 100)
        for part in text.split("\n\n"):
            self.say(
                textwrap.fill(
                    " ".join(part.split()),
                    width,
                    initial_indent=indent,
                    subsequent_indent=indent,
                    break_long_words=False,
                    break_on_hyphens=False,
                )
            )


class LogLines(logging.Handler):
    """Prints what the package logs."""

    def __init__(self, out: Terminal) -> None:
        super().__init__()
        self._out = out

    def emit(self, record: logging.LogRecord) -> None:
        """Print one logged line, with any password or token in it masked."""
        style = "yellow" if record.levelno > logging.INFO else "dim"
        self._out.say((masking.mask(record.getMessage()), style))


def count(number: int, noun: str) -> str:
    """Write a number with its noun, as in `2 tests`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def without_commands(text: str) -> str:
    """On GitHub Actions, mark with `?` what the runner would obey, such as `::error::`."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return text
    # The first form counts only at the start of a line, and the second anywhere.
    return re.sub(r"((?:^|[\r\n])\s*:):", r"\1?", text).replace("##[", "#?[")


def _text(*parts: Part) -> Text:
    pairs = ((part, "") if isinstance(part, str) else part for part in parts)
    return Text.assemble(*((re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", t), s) for t, s in pairs))
