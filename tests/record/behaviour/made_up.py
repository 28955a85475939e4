"""Cases and sheets that are made up, for the logic that reads them."""

from tests.support.records import DAY
from tfrepro.record.surveys.behaviour.cases import Case
from tfrepro.record.surveys.behaviour.findings import Findings
from tfrepro.record.surveys.behaviour.scripts import Helpers
from tfrepro.record.surveys.behaviour.setups import Setup
from tfrepro.record.surveys.behaviour.sheet import AFTER, BEFORE, CONFIRMING, BehaviourSheet

SETUPS = [
    Setup("2.15.1", "2.15.0"),
    Setup("2.16.2", "3.0.5", is_own=False),
    Setup("2.16.2", "3.4.1"),
    Setup("2.17.1", "3.6.0"),
    Setup("2.18.0.dev20240901", "3.7.0.dev1"),
]


def call(name, given="", **arguments):
    title = f"{name} {arguments} {given}"
    dotted = f"keras.layers.{name}"
    helpers = Helpers("", {})
    return Case(
        title, title, "layers", "pass", helpers, (dotted,), False, (dotted,), arguments, given
    )


def outcome(shown):
    if "Error" in shown:
        return {"(error)": shown}
    return {"output": shown}


def sheet(setup, outcomes, family="layers"):
    return BehaviourSheet(
        probe=family if setup.is_own else f"{family} with Keras {setup.keras}",
        family=family,
        tf=setup.tf,
        keras=setup.keras,
        is_own_keras=setup.is_own,
        python="3.11",
        script="s",
        lock="l",
        backend="local",
        date=DAY,
        outcomes=outcomes,
    )


def sweeps(histories):
    """`histories` gives what each case shows on each of `SETUPS` in turn."""
    sheets = []
    for number, setup in enumerate(SETUPS):
        shown = {case.id: each[number] for case, each in histories.items() if number < len(each)}
        if shown:
            sheets.append(sheet(setup, {case: outcome(text) for case, text in shown.items()}))
    return sheets


def confirmed(histories):
    """Make findings in which every change's script has done the same by itself."""
    sheets = sweeps(histories)
    unconfirmed = Findings(histories, sheets)
    for step, *_ in unconfirmed.groups:
        seen = unconfirmed.seen[step.case.id]
        both = {BEFORE + step.case.id: seen[step.before], AFTER + step.case.id: seen[step.after]}
        sheets.append(sheet(step.after, both, CONFIRMING + "layers"))
    return Findings(histories, sheets)
