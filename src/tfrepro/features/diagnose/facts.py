"""What the surveys say of one error, and which of their answers is the best."""

from functools import cached_property

from tfrepro.features.diagnose.conflicts import ConflictFact, conflict_facts
from tfrepro.features.diagnose.custom import UnknownObject, unknown_object
from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.features.diagnose.installs import InstallFact, install_fact, is_not_found
from tfrepro.features.diagnose.loads import LoadErrors, LoadFact
from tfrepro.features.diagnose.missing import Hint, MissingNames, NameFact
from tfrepro.features.diagnose.pairings import PairingErrors, PairingFact
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.surveys.api.names import Names

Fact = NameFact | PairingFact | InstallFact | ConflictFact | LoadFact
AnyHint = Hint | UnknownObject | LoadFact


class Surveys:
    """Looks errors up in a suite's surveys."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._packages = Record(suite).packages
        self._pairings = PairingErrors(self._packages)
        self._loads = LoadErrors(Record(suite).models)

    @cached_property
    def names(self) -> Names:
        """The API survey."""
        return Record(self._suite).names

    def explain(self, error: LoggedError) -> tuple[list[Fact], list[AnyHint]]:
        """Find the facts about an error, and the hints, which blame no version."""
        if is_not_found(error):
            return list(filter(None, [install_fact(error, Record(self._suite).wheels)])), []
        facts: list[Fact] = []
        hints: list[AnyHint] = []
        if load := self._loads.fact(error):
            (hints if load.mistake else facts).append(load)
        elif unknown := unknown_object(error, self.names):
            hints.append(unknown)
        for said in self._missing.explain(error):
            if isinstance(said, Hint):
                hints.append(said)
            else:
                facts.append(said)
        facts += self._pairings.facts(error)
        facts += conflict_facts(error, self._packages)
        return facts, hints

    @cached_property
    def _missing(self) -> MissingNames:
        return MissingNames(self.names)


def best_first(fact: Fact) -> tuple[int, int]:
    """Make a key that puts a file or a package before the name that it was seen to lack."""
    if isinstance(fact, NameFact):
        return 1, fact.error.line
    # pip installs in spite of a conflict, which may do no harm.
    is_doubtful = isinstance(fact, ConflictFact) or (
        isinstance(fact, PairingFact) and not fact.is_confirmed
    )
    return 2 * is_doubtful, fact.error.line
