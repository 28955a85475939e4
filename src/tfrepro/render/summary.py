"""What a run ends with."""

from collections import Counter
from collections.abc import Sequence

from tfrepro.render import terminal
from tfrepro.render.terminal import Terminal
from tfrepro.results.table import Table
from tfrepro.verdicts.judge import Verdict
from tfrepro.workflows.run.job import RunReport
from tfrepro.workflows.run.outcome import Outcome

# Beyond this many rows, a known failure's message and a declared skip's reason are only noise.
FEW_ROWS = 12


def show(out: Terminal, report: RunReport) -> None:
    """Print the grid, the reasons, and what differs from the record."""
    table, outcomes = report.table, report.outcomes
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
    _show_differences(out, outcomes)
    if any(outcome.verdict is Verdict.OTHER for outcome in outcomes):
        out.say(f"Full logs are in {report.logs}.")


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
        if result.verdict is Verdict.ERROR
        or (outcome.is_new and result.verdict is not Verdict.PASS)
    ]
    if lines:
        out.heading("Workarounds that did not work")
        out.say("\n".join(lines))


def _show_differences(out: Terminal, outcomes: Sequence[Outcome]) -> None:
    counts = Counter(outcome.verdict for outcome in outcomes)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    compared = [o for o in outcomes if o.cell.is_recordable and not o.unrecorded]
    changed = [outcome for outcome in compared if outcome.changes]
    if changed:
        out.heading("Differs from the record")
    for outcome in changed:
        for change in outcome.changes:
            what = f" {change.workaround}" if change.workaround else ""
            why = " and ".join(change.following)
            why = f"after a change of {why}" if why else "with the same script and lock"
            place = f"{outcome.cell.name}{what} on {outcome.cell.tf}"
            out.say(f"  {place}: {change.before} -> {change.after}, {why}")
    out.say(f"\n{terminal.count(len(outcomes), 'cell')}: {tally or 'none'}.")
    if limited := sum(
        o.cell.is_recordable and o.unrecorded and o.record.trials > 0 for o in outcomes
    ):
        out.say(f"{limited} depended on --timeout or --memory: neither compared nor recorded.")
    if compared and not changed:
        new = sum(outcome.is_new for outcome in compared)
        out.say("Nothing differs from the record", f"; {new} new or refreshed." if new else ".")
