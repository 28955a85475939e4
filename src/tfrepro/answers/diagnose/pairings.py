"""Which errors in a log the package survey has recorded, and for which pairs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from tfrepro.answers.diagnose.errors import LoggedError
from tfrepro.project.probes import TENSORFLOW
from tfrepro.results.surveys.packages import Attempt
from tfrepro.results.surveys.pairs import Measured, PackageRecord

# A message is looked up by this many words, and may be cut short after this many.
_KEY_WORDS, _ENOUGH_WORDS = 3, 6
# With fewer words, or none of TensorFlow's, another library could say the same.
_TELLING_WORDS = 12
_TENSORFLOW_WORD = re.compile(r"tensorflow|keras|ml_dtypes|\btf[._]|_pywrap", re.IGNORECASE)
# What differs between two reports of one error: paths, symbols, addresses and layers' names.
PARTICULAR = re.compile(
    r"\((?:\S*[/\\]|unknown location)[^)]*\)?|[^\s'\"\[]*[/\\](?=[^\s/\\]+\.(?:so|py))|\b_Z\w+"
    r"|\b0x[\w.]+|\bname=\w+|(?<=calling layer )\S+|Did you mean.*"
)


@dataclass(frozen=True)
class Sighting:
    """One attempt of the survey that gave an error."""

    measured: Measured
    attempt: Attempt
    type: str
    message: str

    @cached_property
    def words(self) -> list[str]:
        """The message as it is compared."""
        return _words(self.message)

    @property
    def is_telling(self) -> bool:
        """Whether the message points to the pair without a traceback."""
        is_special = len(self.words) >= _TELLING_WORDS or _TENSORFLOW_WORD.search(self.message)
        # A package that is missing altogether is no matter of versions.
        return bool(is_special) and not re.match(r"No module named '\w+'", self.message)


@dataclass(frozen=True)
class PairingFact:
    """An error of the log that the survey saw with some versions of a package."""

    error: LoggedError
    package: str
    sightings: Sequence[Sighting]
    # The package on every surveyed release.
    across: dict[str, Measured]

    @property
    def is_confirmed(self) -> bool:
        """Whether the log names the package, or has the traceback that the pair gives."""
        sheet = self.sightings[0].measured.sheet
        return bool(self.error.frames) or sheet.module in self.error.before + self.error.message


class PairingErrors:
    """The survey's errors, ready to be looked up."""

    def __init__(self, record: PackageRecord) -> None:
        self._record = record

    def facts(self, error: LoggedError) -> list[PairingFact]:
        """Find the packages that gave this error, where the log does not point elsewhere."""
        words = _words(error.message)
        found = [
            s for s in self._sightings.get(tuple(words[:_KEY_WORDS]), ()) if _fits(error, words, s)
        ]
        # Numbers in the message may name the very versions.
        exact = [
            s
            for s in found
            if _numbers(s.message) == _numbers(error.message)[: len(_numbers(s.message))]
        ]
        by_package = defaultdict(list)
        for sighting in exact or found:
            by_package[sighting.measured.sheet.probe].append(sighting)
        return [
            PairingFact(error, package, sightings, self._record.across(package))
            for package, sightings in by_package.items()
        ]

    @cached_property
    def _sightings(self) -> dict[tuple[str, ...], list[Sighting]]:
        found = defaultdict(list)
        for tf in self._record.releases:
            for measured in self._record.packages(tf).values():
                for sighting in sightings_of(measured):
                    found[tuple(sighting.words[:_KEY_WORDS])].append(sighting)
        return found


def sightings_of(measured: Measured) -> Iterator[Sighting]:
    """Yield each error in one package's attempts on one release."""
    # A plain install fails through one of the other packages, which has its own sheet.
    for attempt in measured.sheet.attempts if measured.sheet.probe != TENSORFLOW else ():
        for text in attempt.errors if attempt.verdict in ("pass", "fail") else ():
            if typed := re.match(r"(\w+): (.+)", text):
                yield Sighting(measured, attempt, typed[1], typed[2])


def _fits(error: LoggedError, words: Sequence[str], sighting: Sighting) -> bool:
    """The wording must agree, and either the traceback too, or the wording must be telling."""
    if error.type not in ("", sighting.type) or not _begin_alike(words, sighting):
        return False
    sheet, frames = sighting.measured.sheet, error.frames
    module = re.compile(rf"\b{re.escape(sheet.module.rpartition('.')[2])}\b")
    recorded = sighting.words
    is_whole = words[: len(recorded)] == recorded[: len(words)]
    if sheet.add_on and module.search(error.before + error.message):
        return is_whole or bool(module.search(error.message)) or _is_raised_alike(frames, sighting)
    if frames:
        is_through_tensorflow = any(_TENSORFLOW_WORD.search(frame) for frame in frames)
        return not sheet.add_on and is_through_tensorflow and _is_raised_alike(frames, sighting)
    return is_whole and sighting.is_telling


def _begin_alike(words: Sequence[str], sighting: Sighting) -> bool:
    """Whether a message has the recorded one's first sentence, or is that sentence cut short."""
    sentence = _words(re.split(r"\.\s|:\s(?=[<\[{])", sighting.message)[0])
    sentence = sentence if len(sentence) >= _ENOUGH_WORDS else sighting.words
    is_long_enough = len(words) >= min(len(sentence), 2 * _ENOUGH_WORDS)
    return is_long_enough and words[: len(sentence)] == sentence[: len(words)]


def _is_raised_alike(frames: Sequence[str], sighting: Sighting) -> bool:
    """Whether the traceback ends in the package in which the recorded one did."""
    package, slash, _ = sighting.attempt.raised_in.partition("/")
    return bool(frames) and (not slash or f"/{package}/" in f"/{frames[-1]}")


def _words(message: str) -> list[str]:
    text = PARTICULAR.sub(
        " ", message.removesuffix(" ...") if len(message) < 480 else message.rsplit(" ", 2)[0]
    )
    return re.findall(r"[a-z][a-z0-9]*", text.lower().replace("_", ""))


def _numbers(message: str) -> list[str]:
    return re.findall(
        r"\b(?:\d+\.\d+|0x\w{1,2}\b)",
        PARTICULAR.sub(lambda m: m[0] * m[0].startswith("0x"), message),
    )
