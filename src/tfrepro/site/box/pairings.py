"""What `diagnose` answers to each error of the package survey, under each kind of traceback."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.features.diagnose.pairings import (
    KEY_WORDS,
    PARTICULAR,
    PairingErrors,
    Sighting,
    sightings_of,
)
from tfrepro.record.surveys.packages.pages import PackagePages, anchor
from tfrepro.site.box.cards import Cards
from tfrepro.site.box.regexes import Digest

_NUMBER = r"\b(?:\d+\.\d+|0x\w{1,2}\b)"
WORDS = Digest([(PARTICULAR.pattern, " "), ("_", "")], r"[a-z][a-z0-9]*")
NUMBERS = Digest([(rf"(\b0x[\w.]+)|{PARTICULAR.pattern}", r"\1")], _NUMBER)


class Setting(NamedTuple):
    """What a log must show around a message. It may show more."""

    has_frames: bool
    # Text before the message, or in it.
    mentions: str = ""
    # The packages that its traceback passes through.
    through: tuple[str, ...] = ()
    # The package that raised it, and the file.
    raised_by: str = ""
    raised_in: str = ""

    def example(self) -> str:
        """Write the least log that shows all this."""
        if not self.has_frames:
            return self.mentions
        installed = [f"{package}/any.py" for package in self.through]
        installed += [self.raised_in or f"{self.raised_by}/any.py"] * bool(self.raised_by)
        files = [f"site-packages/{file}" for file in installed] + ["main.py"] * (not self.raised_by)
        return "".join(f'File "{file}", line 1\n' for file in files)

    def implies(self, other: "Setting") -> bool:
        """Say whether every log that shows this shows the other."""
        return (
            self.has_frames == other.has_frames
            and set(self.through) >= set(other.through)
            and other.mentions in ("", self.mentions)
            and other.raised_by in ("", self.raised_by)
            and other.raised_in in ("", self.raised_in)
        )


def for_script(survey: PackagePages, cards: Cards) -> dict[str, object]:
    """Return the errors with their answers, the most particular first."""
    by_words = defaultdict(list)
    for package in survey.packages:
        for sighting in (s for m in package.across.values() for s in sightings_of(m)):
            by_words[sighting.type, WORDS.of(sighting.message)].append(sighting)
    asker = _Asker(survey, cards)
    errors = [
        {"type": type, "words": words, "start": start, "numbers": numbers, "cases": cases}
        for (type, words), sightings in sorted(by_words.items(), key=lambda pair: -len(pair[0][1]))
        for start, numbers, message in _wordings(words, sightings)
        if (cases := asker.cases(type, message, sightings))
    ]
    return {"words": WORDS.for_script(), "numbers": NUMBERS.for_script(), "errors": errors}


def _wordings(words: str, sightings: Sequence[Sighting]) -> Iterator[tuple[str | None, str, str]]:
    """Yield how a longer message must start, its numbers and an example; any numbers come last."""
    examples = {NUMBERS.of(each.message): each for each in sightings}
    first = sightings[0]
    sequel = "".join(f"{word} " for word in WORDS.of(first.sequel).split()[:1])
    start = words + sequel if len(words.split()) >= KEY_WORDS else None
    for numbers in sorted(filter(None, examples), key=len, reverse=True):
        yield start, numbers, f"{examples[numbers].message}\n{first.sequel}"
    unseen = re.sub(r"0x\w+", "0x0", re.sub(r"\b\d+\.\d+", "0.0", first.message))
    yield start, "", f"{unseen}\n{first.sequel}"


def _settings(sightings: Sequence[Sighting]) -> Iterator[Setting]:
    """Yield those that may decide the answer, each before those that imply it."""
    yield Setting(has_frames=False)
    places = dict.fromkeys((s.measured.sheet.module, s.attempt.raised_in) for s in sightings)
    for module, path in places:
        yield Setting(has_frames=False, mentions=module)
        own, (package, slash, _) = module.partition(".")[0], path.partition("/")
        routes = ((), (own,), ("tensorflow",), (own, "tensorflow"))
        for through, file in product(routes, ("", path * bool(slash))):
            yield Setting(True, "", through, package * bool(slash), file)


class _Asker:
    def __init__(self, survey: PackagePages, cards: Cards) -> None:
        self._errors, self._cards = PairingErrors(survey.record), cards
        self._packages = {package.sheet.probe: package for package in survey.packages}

    def cases(self, type: str, message: str, sightings: Sequence[Sighting]) -> list[object]:
        """List the settings that add to the answer, each with its cards; the fullest first."""
        kept: dict[Setting, list[int]] = {}
        for setting in dict.fromkeys(_settings(sightings)):
            found = list(self._ask(LoggedError(1, type, message, setting.example())))
            given = {card for each in kept if setting.implies(each) for card in kept[each]}
            if not given.issuperset(found):
                kept[setting] = found
        return [{**setting._asdict(), "cards": kept[setting]} for setting in reversed(kept)]

    def _ask(self, error: LoggedError) -> Iterator[int]:
        for fact in self._errors.facts(error):
            package = self._packages.get(fact.package)
            shown = [s for s in fact.sightings if package and s.measured.sheet.tf in package.across]
            if package and shown:
                yield self._cards.add(fact, f"{package.page}#{anchor(shown[0].attempt)}")
