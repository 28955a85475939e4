"""Whether the versions in a log are among those on which its answers were measured."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from packaging.version import Version

from tfrepro.features.diagnose.facts import Fact
from tfrepro.features.diagnose.installed import Installed
from tfrepro.features.diagnose.loads import LoadFact
from tfrepro.features.diagnose.missing import NameFact
from tfrepro.features.diagnose.pairings import PairingFact
from tfrepro.record.surveys.api.sheet import ApiHeader
from tfrepro.record.table import Entry
from tfrepro.verdicts.judge import Verdict
from tfrepro.versions import NIGHTLY, minor


@dataclass(frozen=True)
class Coverage:
    """The minors of TensorFlow on which an answer was measured, and those without its error."""

    subject: str
    measured: frozenset[str]
    unaffected: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Outside:
    """A version in the log that was not measured."""

    part: Literal["TensorFlow", "Keras", "Python"]
    version: str
    # The minors that were, oldest first.
    measured: Sequence[str]
    # The TensorFlow that they were measured beside, if the log gives one.
    beside: str | None = None


@dataclass(frozen=True)
class Unaffected:
    """Answers whose error was not seen on the log's TensorFlow."""

    tf: str
    subjects: Sequence[str]


Caveat = Outside | Unaffected


def of_failure(entries: Sequence[Entry]) -> Coverage:
    """Find what a known failure's record covers, on any device and with any variant."""
    cells = [cell for entry in entries for row in entry.rows for cell in row.verdicts.items()]
    failing = _minors(tf for tf, verdict in cells if verdict.shows_bug)
    passing = _minors(tf for tf, verdict in cells if verdict is Verdict.PASS)
    return Coverage(entries[0].repro.id, _minors(tf for tf, _ in cells), passing - failing)


def of_fact(fact: Fact) -> Coverage | None:
    """Find what a fact covers. One about installing is bound to no release."""
    if isinstance(fact, NameFact):
        availability, listed = fact.answer.availability, fact.names.listed
        measured = _minors(listed(availability.present | availability.absent))
        return Coverage(
            fact.subject, measured, _minors(listed(availability.present & ~availability.warned))
        )
    if isinstance(fact, PairingFact):
        return Coverage(fact.subject, _minors(fact.across))
    return Coverage(fact.subject, _minors(fact.releases)) if isinstance(fact, LoadFact) else None


def caveats(
    installed: Installed, answers: Sequence[Coverage], environments: Collection[ApiHeader]
) -> Iterator[Caveat]:
    """Compare a log's versions with what all its answers cover; or with all that was measured."""
    covered = [answer.measured for answer in answers if answer.measured]
    measured = frozenset.intersection(*covered or [_minors(each.tf for each in environments)])
    tf = installed.tensorflow
    if tf and minor(tf) not in measured:
        yield Outside("TensorFlow", tf, sorted(measured, key=Version))
        return
    if subjects := [answer.subject for answer in answers if tf and minor(tf) in answer.unaffected]:
        yield Unaffected(minor(tf or ""), subjects)
    used = [each for each in environments if minor(each.tf) in ([minor(tf)] if tf else measured)]
    keras = (v for each in used for name, v in each.beside.items() if name.startswith("keras"))
    parts: list[tuple[Literal["Keras", "Python"], str | None, frozenset[str]]] = [
        ("Keras", installed.keras, _minors(keras)),
        ("Python", installed.python, _minors(each.python for each in used)),
    ]
    for part, version, known in parts:
        if version and known and minor(version) not in known:
            yield Outside(part, version, sorted(known, key=Version), tf and minor(tf))


def _minors(versions: Iterable[str]) -> frozenset[str]:
    return frozenset(minor(version) for version in versions if version != NIGHTLY)
