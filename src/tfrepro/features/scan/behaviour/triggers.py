"""What a program must show to be in the situation of a changed case."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tfrepro.features.scan.behaviour.calls import Pattern
from tfrepro.features.scan.behaviour.differences import CaseDifference
from tfrepro.features.scan.behaviour.observer import Fact
from tfrepro.features.scan.behaviour.signs import Sign
from tfrepro.features.scan.behaviour.situations import (
    CALLS,
    SCENARIOS,
    SIGNS_OF_INPUTS,
    UNUSUAL_ASPECTS,
    CallCondition,
)
from tfrepro.record.surveys.behaviour.naming import split_use

_DEFAULT_OF = "default of "


@dataclass(frozen=True, eq=False)
class Trigger:
    """A warning is given at each place of `fact`, in a program that also shows all of `others`."""

    difference: CaseDifference
    case_id: str
    fact: Fact
    others: tuple[Fact, ...]


def triggers_of(differences: Sequence[CaseDifference]) -> list[Trigger]:
    """Make a trigger for each case whose situation can be seen in source. Scenarios come first."""
    # By change and name, the parameters with which a call of that name was seen to change.
    varied: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
    for each in differences:
        varied[each.change.id, each.case.names].update(each.case.arguments)
    scenarios, calls = [], []
    for each in differences:
        if each.case.names:
            calls.append(_of_call(each, varied[each.change.id, each.case.names]))
        else:
            scenarios.append(_of_scenario(each))
    return [trigger for trigger in (*scenarios, *calls) if trigger]


def _of_scenario(difference: CaseDifference) -> Trigger | None:
    case_id = difference.case.id
    if case_id not in SCENARIOS:
        return None
    situation = SCENARIOS[case_id]
    facts: list[Fact] = [situation.at] if situation.at else []
    for use in (*difference.case.uses, *situation.also):
        if isinstance(use, Sign):
            facts.append(use)
        else:
            name, keywords = split_use(use)
            facts.append(Pattern((name,), tuple((keyword, "") for keyword in keywords)))
    return Trigger(difference, case_id, facts[0], tuple(facts[1:]))


def _of_call(difference: CaseDifference, varied: set[str]) -> Trigger | None:
    case = difference.case
    if case.aspect in UNUSUAL_ASPECTS:
        return None
    if case.aspect.startswith(_DEFAULT_OF):
        pattern = Pattern(case.names, omits_one_of=(case.aspect.removeprefix(_DEFAULT_OF),))
        return Trigger(difference, case.title, pattern, ())
    others: list[Fact] = []
    if case.input in SIGNS_OF_INPUTS:
        others.append(SIGNS_OF_INPUTS[case.input])
    elif case.input:
        return None
    if difference.change.kind == "mask":
        others.append(Sign.MASKING)
    condition = CALLS.get(difference.change.case, CallCondition())
    pattern = Pattern(
        case.names,
        passes=(*case.arguments.items(), *condition.passes),
        omits_one_of=condition.omits_one_of,
        # Keras averages what a loss or a metric gives, which hides its shape and its dtype.
        must_be_called=difference.change.kind in ("shape", "dtype"),
        modes=None if case.arguments else frozenset([*varied, "name"]),
    )
    if others == [Sign.TRAINED_EMBEDDING]:
        # The optimizer may also train models that have no Embedding.
        return Trigger(difference, case.title, Sign.TRAINED_EMBEDDING, (pattern,))
    return Trigger(difference, case.title, pattern, tuple(others))
