"""Keras's own words for a keyword or name that it refuses, as the API survey recorded them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tfrepro.record.surveys.api.names import Names, Releases

_SUBJECT = re.compile(r"(?P<node>.+?)(?:\((?P<keyword>\w*|\*)\)|(?P<lazy>\.\*))")
# Python's own, which say nothing of Keras.
_ORDINARY = re.compile("got multiple values|got an unexpected keyword|has no attribute")
_SHORTEST = 20
# This much of a sentence is enough, so that the rest may be cut off or reworded.
_ENOUGH = 45


class Refusal(NamedTuple):
    """What a message may be about: a node, or else its keyword or its member."""

    node: str
    # The releases that gave the message.
    releases: Releases
    keyword: str | None = None
    member: str | None = None


class Refusals:
    """The survey's messages, ready to be looked for."""

    def __init__(self, names: Names) -> None:
        self._names = names

    def within(self, message: str) -> Iterator[Refusal]:
        """Yield all that a message could be about."""
        text = _plain(message)
        for sentence, subjects in self.sentences.items():
            before, star, after = sentence.partition("*")
            if before not in text or after not in text:
                continue
            if star and after:
                said = re.findall(rf"{re.escape(before)}(\w+){re.escape(after)}", text)
            else:
                said = re.findall(r"'(\w+)'", text.partition(before)[2]) if star else [""]
            for subject, releases in subjects:
                for name in said:
                    keyword = subject["keyword"] if subject["keyword"] != "*" else name
                    node = subject["node"].removesuffix(".__init__")
                    member = name if subject["lazy"] else None
                    yield Refusal(node, releases, keyword or None, member)

    @cached_property
    def sentences(self) -> dict[str, list[tuple[re.Match[str], Releases]]]:
        """The start of each message, with `*` for a name, and the subjects that gave it."""
        found = defaultdict(list)
        for probe in ("names", "arguments"):
            subjects = map(_SUBJECT.fullmatch, self._names.subjects("errors", probe))
            for subject in filter(None, subjects):
                for text, releases in self._names.row("errors", subject[0], probe).items():
                    # A list of keywords is as long as the user made it.
                    first = re.split(r"\. |(?=[\[{(, ]+'\*')", _plain(text), maxsplit=1)
                    start = re.sub(r"^\w+Error: ", "", first[0]).rstrip(".")
                    start += "*" * ("'*'" in text and "*" not in start)
                    if len(start) >= _SHORTEST and not _ORDINARY.search(start):
                        found[start if "*" in start else start[:_ENOUGH]].append(
                            (subject, releases)
                        )
        return found


def _plain(text: str) -> str:
    return " ".join(text.replace("`", "").split())
