"""Which error messages belong to one change alone, as far as the survey can tell.

A case that never ran stands for a user's own mistake. If such a case gives the same words as a
change, or an older set-up does, or another change, then those words do not point to the change.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tfrepro.record.surveys.behaviour.grouping import Step
from tfrepro.record.surveys.behaviour.outcomes import ERROR, Outcome
from tfrepro.record.surveys.behaviour.setups import Setup, in_order
from tfrepro.verdicts.errors import normalise

# The record cuts a long error, perhaps within a word. An error shorter than this is whole.
_SURELY_WHOLE = 200


class Wording(NamedTuple):
    """A recorded error, taken apart."""

    # Empty for a crash.
    type: str
    message: str
    # The message, normalised, without a last word that may have been cut.
    words: str
    # Whether a user's message may go on after these words. It may not after a value, since
    # `Got: 0.1` has the words with which `Got: None` begins.
    may_go_on: bool


def wording_of(error: str) -> Wording:
    """Take apart an error as an outcome holds it."""
    typed = re.fullmatch(r"(\w+): (.*)", error)
    error_type, message = typed.groups() if typed else ("", error)
    if len(error) < _SURELY_WHOLE:
        return Wording(error_type, message, normalise(message), message.endswith("."))
    return Wording(error_type, message, normalise(message.rpartition(" ")[0]), may_go_on=True)


class RecordedErrors:
    """Every error of every case, on every set-up."""

    def __init__(self, seen: Mapping[str, Mapping[Setup, Outcome]]) -> None:
        self._seen = seen
        # The cases and set-ups of each error.
        places: dict[str, list[tuple[str, Setup]]] = defaultdict(list)
        for case, by_setup in seen.items():
            for setup, outcome in by_setup.items():
                if ERROR in outcome:
                    places[outcome[ERROR]].append((case, setup))
        self._places = [(wording_of(error).words, where) for error, where in places.items()]

    def own_to(self, step: Step, steps: Sequence[Step]) -> tuple[str, ...]:
        """List the errors that a step's case gives until it runs again, if only `steps` give them.

        `steps` are all those of the change. A later set-up may word the same error anew.
        """
        if step.difference.kind != "error":
            return ()
        seen = self._seen[step.case.id]
        setups = in_order(seen)
        errors = []
        for setup in setups[setups.index(step.after) :]:
            if ERROR not in seen[setup]:
                break
            errors.append(seen[setup][ERROR])
        return tuple(error for error in dict.fromkeys(errors) if self._is_own(error, steps))

    def _is_own(self, error: str, steps: Sequence[Step]) -> bool:
        words, arrival = wording_of(error).words, steps[0].after
        cases = {step.case.id for step in steps}
        setups = {arrival}
        for other_words, places in self._places:
            if other_words.startswith(words):
                for case, setup in places:
                    if case not in cases:
                        return False
                    setups.add(setup)
        return in_order(setups)[0] == arrival
