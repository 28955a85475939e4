"""Find the rules that a log matches. site/static/match.js does the same in a browser."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from tfrepro.features.diagnose import cleaning
from tfrepro.features.diagnose.errors import MAX_LENGTH, LoggedError, errors_in
from tfrepro.features.diagnose.patterns import WRAP, Pattern
from tfrepro.features.diagnose.rules import Rule, Wording

# A clue counts within this many lines of the message; further off it belongs to another error.
NEAR = 200
TRACEBACK = Pattern(r"Traceback \(most", needles=("traceback",), spans_wraps=False)
RAISED = Pattern("Error: ", needles=("error:",), spans_wraps=False)
OURS = Pattern(
    r"[Tt]ensor[Ff]low|[Kk]eras|tf\.", needles=("tensorflow", "keras", "tf."), spans_wraps=False
)
QUOTE_BEFORE, QUOTE_LENGTH = 120, 300

WINDOW = 512 * 1024
# Carried from one window to the next, so that one of them holds a message with its traceback.
OVERLAP = 64 * 1024
# The first lines of a later window are left to the one before: an echo is known by the line above.
_MARGIN = 2000


@dataclass(frozen=True)
class Match:
    """The best evidence in a log for one known failure."""

    repro: str
    confidence: Literal["likely", "possible"]
    is_confirmed: bool
    line: int
    quote: str
    # Lower is better.
    rank: tuple[bool, ...]


def find_matches(
    chunks: Iterable[str],
    rules: Sequence[Rule],
    on_error: Callable[[LoggedError], None] | None = None,
) -> list[Match]:
    """Return one match for each failure found, best first. The log is read a window at a time.

    `on_error` is given each error in the log, some of them twice.
    """
    best: dict[str, Match] = {}
    for window in _windows(chunks):
        if on_error:
            for error in window.errors():
                on_error(error)
        for rule in rules:
            for wording in rule.wordings:
                for match in window.improvements(rule, wording, best.get(rule.repro)):
                    best[rule.repro] = match
    return sorted(best.values(), key=lambda match: (match.rank, match.line, match.repro))


def sharing(match: Match, matches: Sequence[Match]) -> list[str]:
    """List the other failures that could explain the same line."""
    return [other.repro for other in matches if other.line == match.line and other is not match]


class _Window:
    def __init__(self, text: str, lines_before: int, margin: int) -> None:
        self._text = text
        self._lines_before = lines_before
        self._lines_ignored = text.count("\n", 0, margin)
        self._squeezed = cleaning.squeezed(text)
        self._lines_with: dict[Pattern, list[int]] = {}

    def improvements(self, rule: Rule, wording: Wording, best: Match | None) -> Iterator[Match]:
        """Yield each occurrence that is better evidence than all before it."""

        def rank(confirmed: bool) -> tuple[bool, ...]:
            doubtful = wording.is_common and not confirmed
            return (doubtful, rule.is_log, not confirmed, not wording.is_signature)

        ideal, needles = rank(confirmed=bool(rule.clues)), wording.pattern.needles
        if (best and best.rank <= ideal) or not any(n in self._squeezed for n in needles):
            return
        for line, found in _occurrences(wording.pattern, self._messages):
            if line <= self._lines_ignored:
                continue
            if wording.is_common and self._is_another_exception(wording, line, TRACEBACK):
                continue
            confirmed = any(self._is_near(clue, line) for clue in rule.clues)
            if not confirmed and (wording.needs_clue or self._is_foreign(wording, line)):
                continue
            if best is None or rank(confirmed) < best.rank:
                best = Match(
                    repro=rule.repro,
                    confidence="possible" if wording.is_common and not confirmed else "likely",
                    is_confirmed=confirmed,
                    line=self._lines_before + line,
                    quote=_quote(found),
                    rank=rank(confirmed),
                )
                yield best
            if best.rank <= ideal:
                return

    def errors(self) -> list[LoggedError]:
        """Find the errors. A log of a line or two is taken for one, even without its type."""
        found: list[LoggedError] = []
        if any(
            word in self._squeezed
            for word in ("error:", "exception:", "failed:", "by:", "traceback")
        ):
            first = self._lines_before + self._lines_ignored
            found = [e for e in errors_in(self._messages, self._lines_before) if e.line > first]
        if not found and self._text.strip().count("\n") < 3 and not self._lines_before:
            message = self._messages.replace(WRAP, "\n").strip()[:MAX_LENGTH]
            return [LoggedError(1, "", message)] if message else []
        return [replace(e, source=self._lines_above(e.line)) if e.frames else e for e in found]

    def _lines_above(self, line: int) -> str:
        end = line - self._lines_before
        return "\n".join(self._context_lines[max(0, end - 3) : end])

    @cached_property
    def _context_lines(self) -> list[str]:
        return self._context.replace(WRAP, "\n").split("\n")

    @cached_property
    def _messages(self) -> str:
        return cleaning.messages(self._text)

    @cached_property
    def _context(self) -> str:
        return cleaning.context(self._text)

    def _is_another_exception(self, wording: Wording, line: int, sign: Pattern) -> bool:
        if not wording.raises:
            return False
        return self._is_near(sign, line) and not self._is_near(wording.raises, line)

    def _is_foreign(self, wording: Wording, line: int) -> bool:
        """Whether a common message shows where it came from, and none of that is TensorFlow's."""
        if not wording.is_common or self._is_near(OURS, line):
            return False
        return self._is_near(TRACEBACK, line) or self._is_another_exception(wording, line, RAISED)

    def _is_near(self, pattern: Pattern, line: int) -> bool:
        if pattern not in self._lines_with:
            self._lines_with[pattern] = [at for at, _ in _occurrences(pattern, self._context)]
        lines = self._lines_with[pattern]
        index = bisect_left(lines, line - NEAR)
        return index < len(lines) and lines[index] <= line + NEAR


def _windows(chunks: Iterable[str]) -> Iterator[_Window]:
    text, lines_before, margin = "", 0, 0
    for chunk in chunks:
        text += chunk
        while len(text) > WINDOW:
            yield _Window(text[:WINDOW], lines_before, margin)
            lines_before += text.count("\n", 0, WINDOW - OVERLAP)
            text, margin = text[WINDOW - OVERLAP :], _MARGIN
    yield _Window(text, lines_before, margin)


def _occurrences(pattern: Pattern, text: str) -> Iterator[tuple[int, re.Match[str]]]:
    line = counted = 0
    text = text if pattern.spans_wraps else text.replace(WRAP, "\n")
    for found in re.finditer(pattern.source, text):
        line += text.count("\n", counted, found.start()) + text.count(WRAP, counted, found.start())
        counted = found.start()
        yield line, found


def _quote(found: re.Match[str]) -> str:
    """Return the lines that the match lies on, cut short."""
    text, (start, end) = found.string, found.span()
    before = re.split(r"[\r\n]", text[max(0, start - QUOTE_BEFORE) : start])[-1]
    after = re.split(r"[\r\n]", text[end - 1 : end + QUOTE_LENGTH])[0][1:]
    quote = " ".join(f"{before}{found[0]}{after}".split())
    return quote if len(quote) <= QUOTE_LENGTH else f"{quote[:QUOTE_LENGTH]} ..."
