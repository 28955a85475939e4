"""Deciding whether two runs of different scripts have failed in the same way.

`reduce` asks this after each cut. Cutting changes a message's numbers, shapes and layer names, so
those are ignored: `Input 0 of layer "dense_3" has shape (32, 10)` is the same error as `Input 0 of
layer "dense" has shape (1, 2)`. The exception's type, the library line that raised it and nearly
all of its other words must stay.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from tfrepro.verdicts import evidence
from tfrepro.worker.protocol import Ending, Observation, Raised

FailureKind = Literal["exception", "log", "crash", "hang", "exit"]

# The share of a message's words that may differ, since a layer's name looks like any other word.
MAX_CHANGED_SHARE = 0.1
_MAX_WORDS = 400
_FRAME = re.compile(r'File "(?P<file>[^"]*)", line (?P<line>\d+),? in (?P<function>.*)')
_LIBRARY = re.compile(r"(?:site-packages|dist-packages|lib/python3\.\d+(?!\d|/site-))/(.*)")
# Lines that Keras, AutoGraph and the runtime add around a message: inner tracebacks and inputs.
_BOILERPLATE = re.compile(
    r"File \"|\S+\.py:\d+ |in user code|Exception encountered|Detected at node|Node: |\[\[|•"
    r"|(Call a|A)rguments received|Full object config|Graph execution error|Original stack trace"
    r"|[xy]: array|ACTUAL: |DESIRED: |[^A-Za-z]*$"
)
_QUOTED = re.compile(r"""(?<!\w)(['"`])([^'"`\s]+)\1""")
_INNERMOST_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>")
_FATAL = re.compile(r"^F \S+:\d+\].*|^LLVM ERROR.*|^terminate called.*|^ *what\(\):.*", re.M)


@dataclass(frozen=True)
class Frame:
    """One call in a stack. A library's file is named from its package down."""

    file: str
    line: int
    function: str
    is_own: bool


@dataclass(frozen=True)
class ErrorFingerprint:
    """One exception or fatal line, without the parts that change when a script is cut."""

    name: str
    # The library's frame that it came from; None if it came from the user's own code.
    place: Frame | None
    words: tuple[str, ...]
    quoted: frozenset[str]

    def is_like(self, other: "ErrorFingerprint", subjects: Collection[str]) -> bool:
        """Say whether `other` is the same error. It must quote the same words out of `subjects`."""
        blocks = SequenceMatcher(None, self.words, other.words, False).get_matching_blocks()
        longest = max(len(self.words), len(other.words))
        return (
            (self.name, self.place) == (other.name, other.place)
            and longest - sum(block.size for block in blocks) <= MAX_CHANGED_SHARE * longest
            and all(name in other.quoted for name in self.quoted if name in subjects)
        )


@dataclass(frozen=True)
class Failure:
    """How a run has failed."""

    kind: FailureKind
    # An exception and its causes, or how the process ended.
    errors: tuple[ErrorFingerprint, ...]
    # The user's own frames when it did, the innermost last.
    own_frames: tuple[Frame, ...] = ()
    # The line of output that `--match` found.
    matched: str = ""

    def is_like(self, other: "Failure | None", subjects: Collection[str] = ()) -> bool:
        """Say whether `other` is the same failure, as far as a changed script allows."""
        if other is None or other.kind != self.kind:
            return False
        if self.kind == "log":
            # An error that followed the logged line may disappear, but no new one may appear.
            if not other.errors:
                return True
            return bool(self.errors) and other.errors[0].name == self.errors[0].name
        # Compare the outermost exception and its root cause. Those between only pass the error on.
        return all(self.errors[end].is_like(other.errors[end], subjects) for end in (0, -1))


def failure_of(seen: Observation, *, by_match: bool = False) -> Failure | None:
    """Describe how a trial failed, or return None. With `by_match`, only a matched line counts."""
    ended = _of_ending(seen)
    if not by_match:
        return ended
    if not seen.matches:
        return None
    errors, frames = (ended.errors, ended.own_frames) if ended else ((), ())
    return Failure("log", errors, frames, next(iter(seen.matches.values())))


def raised_by(seen: Observation) -> list[Raised]:
    """Find the exception that ended a trial or its first failing test, and then its causes."""
    return seen.exceptions or next((test.exceptions for test in seen.tests if test.exceptions), [])


def gist(message: str) -> str:
    """Find the first line of a message that says what is wrong."""
    lines = _meaningful_lines(message)
    return lines[0] if lines else ""


def fatal_line(seen: Observation) -> str:
    """Find what native code said as it ended the process."""
    lines: list[str] = _FATAL.findall(evidence.scrub(seen.output[-20_000:]))
    return lines[-1] if lines else ""


def _of_ending(seen: Observation) -> Failure | None:
    if chain := raised_by(seen):
        frames = [_frames("\n".join(raised.frames)) for raised in chain]
        errors = (
            _fingerprint(raised.types[0].rpartition(".")[2], stack[-1:], raised.message)
            for raised, stack in zip(chain, frames, strict=True)
        )
        return Failure("exception", tuple(errors), _own(frames[0]))
    # The main thread comes last, with its innermost frame first.
    stack = _frames(re.split(r"(?mi)^(?:current )?thread 0x", seen.stack)[-1])[::-1]
    if seen.ending is Ending.SIGNALLED:
        return Failure(
            "crash", (_fingerprint(str(seen.signal), stack[-1:], fatal_line(seen)),), _own(stack)
        )
    if seen.ending is Ending.TIMED_OUT:
        # A busy library is stopped at a different line each time, so compare the library function
        # that the user's code called.
        entered = max((i + 1 for i, frame in enumerate(stack) if frame.is_own), default=len(stack))
        place = [Frame(f.file, 0, f.function, False) for f in stack[entered:][:1]]
        return Failure("hang", (_fingerprint("timeout", place, ""),), _own(stack))
    if seen.ending is Ending.EXITED and seen.status:
        return Failure(
            "exit", (_fingerprint(str(seen.status), [], evidence.of_ending(seen).detail),)
        )
    return None


def _frames(text: str) -> list[Frame]:
    frames = []
    for found in _FRAME.finditer(text):
        file, library = found["file"], _LIBRARY.search(found["file"])
        # AutoGraph writes copies of the user's functions, with other lines, among temporary files.
        if "/tfrepro/worker/" not in file and not re.search(r"/trial/tmp/|^<(?!ipython)", file):
            name = library[1] if library else file.rpartition("/trial/work/")[2]
            is_own = not library and (not name.startswith("/")) and name.endswith((".py", ">"))
            frames.append(Frame(name, int(found["line"]), found["function"], is_own))
    return frames


def _own(frames: list[Frame]) -> tuple[Frame, ...]:
    return tuple(frame for frame in frames if frame.is_own)


def _meaningful_lines(message: str) -> list[str]:
    lines = (line.strip() for line in evidence.scrub(message).split("\n"))
    return [line for line in lines if not _BOILERPLATE.match(line)]


def _fingerprint(name: str, last: list[Frame], message: str) -> ErrorFingerprint:
    text = " ".join(_meaningful_lines(message))
    # A dump of a configuration quotes much that the error is not about.
    quoted = frozenset(name for _, name in _QUOTED.findall(re.sub(r"\{.*:.*\}", "", text)))
    text = _QUOTED.sub(" ", text)
    while _INNERMOST_BRACKETS.search(text):
        text = _INNERMOST_BRACKETS.sub(" ", text)
    words = (word.strip(".,:;!?") for word in text.split())
    plain = [word for word in words if word.isalpha() and word not in ("None", "nan", "inf")]
    place = last[0] if last and not last[0].is_own else None
    return ErrorFingerprint(name, place, tuple(plain[:_MAX_WORDS]), quoted)
