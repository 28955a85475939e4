"""What `diagnose` knows of an error that tests have met, in a line for each thing."""

from collections.abc import Iterator

from tfrepro import versions
from tfrepro.features.diagnose import explanations
from tfrepro.features.diagnose.pairings import PairingFact
from tfrepro.features.testing.failures import FailureGroup
from tfrepro.record.advice import advice_for
from tfrepro.record.surveys.packages import words


def known(group: FailureGroup) -> Iterator[str]:
    """Yield a line for each thing that `diagnose` knows of the error."""
    for found in group.diagnosis.matches:
        repro, advice = found.cpu.repro, advice_for(found.cpu, found.gpu)
        workaround = f" Workaround: {advice[0].text} ({advice[0].status})" if advice else ""
        known = f"Known ({found.match.confidence}): {repro.title}"
        yield f"{known}; see `tfrepro show {repro.id}`.{workaround}"
    for fact in group.diagnosis.facts:
        yield explanations.tell(fact).headline
        across = fact.across.items() if isinstance(fact, PairingFact) else ()
        minors = set(map(versions.minor, group.releases))
        for tf, measured in across:
            if versions.minor(tf) in minors:
                yield f"{fact.subject} with {tf}: {words.working(measured)}."
