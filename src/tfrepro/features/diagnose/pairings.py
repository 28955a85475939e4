"""Which errors in a log the package survey has recorded, and for which pairs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.project.probes import TENSORFLOW
from tfrepro.record.surveys.packages.pairs import Measured, PackageRecord
from tfrepro.record.surveys.packages.sheet import Attempt

# A message is looked up by this many words, and may be cut short after this many.
KEY_WORDS, _ENOUGH_WORDS = 3, 6
# With fewer words, or none of TensorFlow's, another library could say the same.
_TELLING_WORDS = 12
# Fewer will do in a message that names the package.
_NAMING_WORDS = 9
_TENSORFLOW_WORD = re.compile(r"tensorflow|keras|ml_dtypes|\btf[._]|_pywrap", re.IGNORECASE)
_TENSORFLOW = {"tensorflow", "keras", "tf_keras"}
# A name that is missing from one of these was asked for by TensorFlow, and not by its user.
_SELDOM_IMPORTED = ("protobuf", "ml-dtypes")
_MISSING_NAME = re.compile(r"No module named|cannot import name|module '[\w.]+' has no attribute")
_MISSING_MEMBER = re.compile(r"'\w+' object has no attribute")
_PRIVATE_NAME = re.compile(r"keras\.src\.|__internal__|tensorflow\.python\.")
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
    # The first line of the message, and the second.
    message: str
    sequel: str

    @cached_property
    def words(self) -> list[str]:
        """The message as it is compared."""
        return _words(self.message)

    @property
    def is_telling(self) -> bool:
        """Whether the message points to the pair without a traceback."""
        if self.measured.sheet.add_on and self.is_named_in(self.message):
            return not re.match(r"No module named '\w+'", self.message)
        is_internal = self.measured.sheet.probe in _SELDOM_IMPORTED
        if is_internal and _MISSING_MEMBER.match(self.message):
            return True
        if _MISSING_NAME.match(self.message) and not _PRIVATE_NAME.search(self.message):
            # Anyone's code may ask for a public name.
            return (
                is_internal and self.is_named_in(self.message) and "No module" not in self.message
            )
        enough = _NAMING_WORDS if self.is_named_in(self.message) else _TELLING_WORDS
        return len(self.words) >= enough or bool(_TENSORFLOW_WORD.search(self.message))

    def is_named_in(self, text: str) -> bool:
        """Say whether some text names the package's module."""
        module = self.measured.sheet.module.rpartition(".")[2]
        return bool(re.search(rf"(?<![\w-]){re.escape(module)}\b", text))


@dataclass(frozen=True)
class PairingFact:
    """An error of the log that the survey saw with some versions of a package."""

    error: LoggedError
    package: str
    sightings: Sequence[Sighting]
    # The package on every surveyed release.
    across: dict[str, Measured]

    @property
    def subject(self) -> str:
        """The package."""
        return self.package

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
            s for s in self._sightings.get(tuple(words[:KEY_WORDS]), ()) if _fits(error, words, s)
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
                    found[tuple(sighting.words[:KEY_WORDS])].append(sighting)
        return found


def sightings_of(measured: Measured) -> Iterator[Sighting]:
    """Yield each error in one package's attempts on one release."""
    # A plain install fails through one of the other packages, which has its own sheet.
    for attempt in measured.sheet.attempts if measured.sheet.probe != TENSORFLOW else ():
        for text in attempt.errors if attempt.verdict in ("pass", "fail") else ():
            if typed := re.match(r"(\w+): (.+)\n?(.*)", text):
                yield Sighting(measured, attempt, *typed.groups())


def _fits(error: LoggedError, words: Sequence[str], sighting: Sighting) -> bool:
    """The wording must agree, and so must the traceback; without one, the wording must tell."""
    if error.type not in ("", sighting.type) or not _begin_alike(words, sighting):
        return False
    sheet, packages = sighting.measured.sheet, error.packages
    is_named = sighting.is_named_in(error.message)
    recorded = [*sighting.words, *_words(sighting.sequel)[:1]]
    is_whole = _agree(words, recorded)
    if not packages:
        return (is_whole or is_named) and sighting.is_telling
    raised_in, slash, _ = sighting.attempt.raised_in.partition("/")
    passed, module = set().union(*packages), sheet.module.partition(".")[0]
    if slash and raised_in not in packages[-1]:
        return False
    if not sheet.add_on:
        is_involved = is_named or module in passed or raised_in in _TENSORFLOW
        return is_involved and not passed.isdisjoint(_TENSORFLOW)
    # A common message must come from the very file that gave it in the survey.
    is_specific = sighting.is_telling or error.frames[-1].endswith(sighting.attempt.raised_in)
    is_specific |= bool(slash and _MISSING_NAME.match(sighting.message))
    return (is_named or module in passed) and is_specific


def _begin_alike(words: Sequence[str], sighting: Sighting) -> bool:
    """Whether a message has the recorded one's first sentence, or is that sentence cut short."""
    sentence = _words(re.split(r"\.\s|:\s(?=[<\[{])", sighting.message)[0])
    sentence = sentence if len(sentence) >= _ENOUGH_WORDS else sighting.words
    is_long_enough = len(words) >= min(len(sentence), 2 * _ENOUGH_WORDS)
    return is_long_enough and _agree(words, sentence)


def _agree(words: Sequence[str], recorded: Sequence[str]) -> bool:
    """Whether one begins with the other. A long message may be cut in the middle of a word."""
    if _ENOUGH_WORDS < len(words) <= len(recorded):
        return " ".join(recorded).startswith(" ".join(words))
    return words[: len(recorded)] == recorded[: len(words)]


# Many sightings share a message, and each is compared with every error that starts alike.
@lru_cache(maxsize=1024)
def _words(message: str) -> list[str]:
    text = PARTICULAR.sub(
        " ", message.removesuffix(" ...") if len(message) < 480 else message.rsplit(" ", 2)[0]
    )
    return re.findall(r"[a-z][a-z0-9]*", text.lower().replace("_", ""))


@lru_cache(maxsize=1024)
def _numbers(message: str) -> list[str]:
    return re.findall(
        r"\b(?:\d+\.\d+|0x\w{1,2}\b)",
        PARTICULAR.sub(lambda m: m[0] * m[0].startswith("0x"), message),
    )
