"""What a run ends with."""

from collections.abc import Sequence

from tfrepro.environments.locks.format import Lock
from tfrepro.render import terminal
from tfrepro.render.terminal import Terminal
from tfrepro.results.table import Table
from tfrepro.verdicts.judge import Verdict
from tfrepro.workflows.run.outcome import Outcome
from tfrepro.workflows.run.trials import log_folder

# Beyond this many rows, a known failure's message and a declared skip's reason are only noise.
FEW_ROWS = 12
_WORTH_NAMING = ("tensorflow", "tf-", "keras", "numpy", "protobuf")


def show(out: Terminal, table: Table, outcomes: Sequence[Outcome]) -> None:
    own_python = any(outcome.cell.options.own_python for outcome in outcomes)
    terminal.show_grid(out, table)
    if len(table.columns) > 1:
        terminal.show_ranges(out, table)
    explained = {Verdict.OTHER, Verdict.ERROR}
    if len(table.rows) <= FEW_ROWS or any(outcome.cell.repro.is_plain for outcome in outcomes):
        explained |= {Verdict.FAIL, Verdict.FLAKY, Verdict.SKIP}
    if any(outcome.unrecorded for outcome in outcomes):
        explained.add(Verdict.SKIP)
    terminal.show_details(out, table.rows, explained)
    if own_python:
        _show_known_bugs(out, table)
    else:
        _show_failed_workarounds(out, outcomes)
    terminal.show_differences(out, outcomes)
    if any(outcome.verdict is Verdict.OTHER for outcome in outcomes):
        out.say(f"Full logs are in {log_folder()}.")


def as_json(outcomes: Sequence[Outcome]) -> dict[str, object]:
    results = [
        {
            "repro": outcome.record.repro,
            "variant": outcome.record.variant,
            "tf": outcome.record.tf,
            "device": outcome.cell.options.device,
            "verdict": outcome.verdict,
            "detail": outcome.record.detail,
            "workarounds": {name: w.verdict for name, w in outcome.record.workarounds.items()},
            "excerpt": outcome.record.excerpt,
            "failed": outcome.record.failed,
            "trials": outcome.record.trials,
            "forked": outcome.forked,
            "changes": [change.model_dump(mode="json") for change in outcome.changes],
        }
        for outcome in outcomes
    ]
    return {"results": results}


def describe_versions(lock: Lock) -> str:
    named = (f"{pin.name} {pin.version}" for pin in lock.pins if pin.name.startswith(_WORTH_NAMING))
    return f"Found Python {lock.python} with {', '.join(named)}."


def _show_known_bugs(out: Terminal, table: Table) -> None:
    affected = [entry for entry in table.entries if any(row.failure_ranges for row in entry.rows)]
    out.heading(f"Known bugs in this environment: {len(affected)}")
    for entry in affected:
        out.say("\n", (entry.repro.id, "bold"), f": {entry.repro.title}")
        terminal.show_advice(out, entry)


def _show_failed_workarounds(out: Terminal, outcomes: Sequence[Outcome]) -> None:
    """Only in new cells: the record already says which of the others do not help."""
    lines = [
        f"  {outcome.cell.name} {name} on {outcome.cell.tf}: {result.verdict}: {result.detail}"
        for outcome in outcomes
        for name, result in outcome.record.workarounds.items()
        if outcome.is_new and result.verdict is not Verdict.PASS
    ]
    if lines:
        out.heading("Workarounds that did not work")
        out.say("\n".join(lines))
