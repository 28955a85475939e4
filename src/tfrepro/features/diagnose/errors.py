"""The errors in a log, each with its traceback. site/static/errors.js reads them alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tfrepro.features.diagnose.patterns import WRAP

# Beyond this, a line is cut.
MAX_LENGTH = 4000
ERROR = re.compile(
    r"(?<![\w'\"`.])(?:\w{1,60}\.){0,8}"
    # Words that prose uses too count only at the start of a line.
    r"(?P<type>[A-Z]\w{0,60}(?:Error|Exception)|StopIteration"
    rf"|(?<![^\n{WRAP}])(?:Error|Exception|ERROR|error|Failed|The conflict is caused by))"
    rf"(?::[ {WRAP}]+| {{2,}}(?=Traceback)|(?<=\wError)(?=[\n{WRAP}]))"
)
FRAME = re.compile(
    r"""(?:File "?|^ ?)(?P<file>[^\s"][^"\n\r]{0,300}?\.py)(?:", line|:\d| in )""", re.M
)
FIRST_OF_A_TRACEBACK = re.compile(r"Traceback \(most|^_{3,} .* _{3,}$", re.M)
# How far back a traceback is looked for, in characters.
REACH = 30_000


@dataclass(frozen=True)
class LoggedError:
    """One error. `type` is empty for a message that was pasted alone."""

    line: int
    type: str
    message: str
    # The text from the start of its traceback, or from the error before it, up to the message.
    before: str = ""
    # The text up to the message, whatever it holds.
    earlier: str = ""
    # The paragraph after the message.
    after: str = ""
    # The last lines before the message, with the code that a traceback echoes.
    source: str = ""

    @property
    def text(self) -> str:
        """The type and the first line of the message."""
        first = self.message.partition("\n")[0]
        return ": ".join(filter(None, (self.type, first)))

    @cached_property
    def frames(self) -> list[str]:
        """The files that its traceback passes through, outermost first."""
        return [found["file"].replace("\\", "/") for found in FRAME.finditer(self.before)]

    @cached_property
    def packages(self) -> list[set[str]]:
        """For each frame, its package; or outside site-packages, the name of each folder."""
        found = []
        for frame in self.frames:
            *above, inside = re.split(r"(?:site|dist)-packages/", frame)
            found.append(set(inside.split("/")[:-1][: 1 if above else None]))
        return found


def errors_in(messages: str, lines_before: int = 0) -> Iterator[LoggedError]:
    """Find the errors in text from `cleaning.messages`."""
    text, line, counted, last_end = messages.replace(WRAP, "\n"), lines_before, 0, 0
    for found in ERROR.finditer(messages):
        if found.start() < last_end or text.startswith("Traceback", found.end()):
            continue
        line += text.count("\n", counted, found.start())
        counted = found.start()
        has_message = found[0].rstrip(f" {WRAP}").endswith(":")
        if not has_message and text[found.start() - 1] != "\n":
            continue
        record = messages[found.end() : found.end() + MAX_LENGTH * has_message].partition("\n")[0]
        before = text[max(last_end, found.start() - REACH) : found.start()]
        starts = [start.start() for start in FIRST_OF_A_TRACEBACK.finditer(before)]
        message = record.replace(WRAP, "\n").strip()
        earlier = text[max(0, found.start() - REACH) : found.start()]
        before, end = before[starts[-1] if starts else 0 :], messages.find("\n", found.end())
        after = text[end : end + MAX_LENGTH].strip().partition("\n\n")[0]
        yield LoggedError(line, found["type"], message, before, earlier, after)
        last_end = found.end() + len(record.partition(WRAP)[0])
