"""Whether the versions in a log are among those on which its answers were measured."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from packaging.version import Version

from tfrepro.features.diagnose.result import Caveat, LoggedVersions
from tfrepro.features.diagnose.rules import Coverage
from tfrepro.versions import NIGHTLY, minor


def minors(versions: Iterable[str]) -> list[str]:
    """List the minor versions of some versions, oldest first. The nightly column has none."""
    return sorted({minor(version) for version in versions if version != NIGHTLY}, key=Version)


def caveats(
    logged: LoggedVersions,
    answers: Sequence[tuple[str, Coverage]],
    environments: Sequence[Mapping[str, Any]],
) -> Iterator[Caveat]:
    """Compare a log's versions with what all of its answers cover, each given with its subject.

    With no answer, compare them with all that was surveyed.
    """
    covered = [set(answer["measured"]) for _, answer in answers if answer["measured"]]
    measured = minors(set.intersection(*covered) if covered else (e["tf"] for e in environments))
    tf = minor(logged.tensorflow) if logged.tensorflow else None
    if logged.tensorflow and tf not in measured:
        yield Caveat(
            code="not-measured",
            part="TensorFlow",
            version=logged.tensorflow,
            measured=tuple(measured),
        )
        return
    unaffected = tuple(subject for subject, answer in answers if tf in answer["unaffected"])
    if tf and unaffected:
        yield Caveat(code="not-seen", part="TensorFlow", version=tf, subjects=unaffected)

    releases = [tf] if tf else measured
    used = [each for each in environments if minor(each["tf"]) in releases]
    keras = tuple(minors(version for each in used for version in each["keras"]))
    if logged.keras and keras and minor(logged.keras) not in keras:
        yield Caveat(
            code="not-measured", part="Keras", version=logged.keras, measured=keras, beside=tf
        )
    pythons = tuple(minors(each["python"] for each in used))
    if logged.python and pythons and logged.python not in pythons:
        yield Caveat(
            code="not-measured", part="Python", version=logged.python, measured=pythons, beside=tf
        )
