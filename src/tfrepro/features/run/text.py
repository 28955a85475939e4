"""What a run ends with."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from tfrepro import versions
from tfrepro.console import Terminal, count
from tfrepro.features.run.job import RunReport
from tfrepro.features.run.outcome import Outcome
from tfrepro.features.run.result import RunResult
from tfrepro.record.table import Table
from tfrepro.record.text import terminal
from tfrepro.verdicts.judge import Verdict
from tfrepro.verdicts.printed import VARYING_OUTPUT, shortened

# Beyond this many rows, a known failure's message and a declared skip's reason are only noise.
FEW_ROWS = 12
FEW_LINES = 20
_DIFF_STYLES = {"-": "red", "+": "green", "@": "dim"}


def show(out: Terminal, result: RunResult) -> None:
    """Print the grid, the reasons, and what differs from the record."""
    report, expect_pass = result._report, result._expect_pass
    table, outcomes = report.table, report.outcomes
    own_python = any(outcome.cell.options.own_python for outcome in outcomes)
    terminal.show_grid(out, table)
    if len(table.columns) > 1:
        terminal.show_ranges(out, table, report.statuses)
    explained = {Verdict.OTHER, Verdict.ERROR}
    if len(table.rows) <= FEW_ROWS or any(outcome.cell.repro.is_plain for outcome in outcomes):
        explained |= {Verdict.FAIL, Verdict.FLAKY, Verdict.SKIP}
    if expect_pass or any(outcome.unrecorded for outcome in outcomes):
        explained.add(Verdict.SKIP)
    terminal.show_details(out, table.rows, explained)
    _show_notices(out, report)
    _show_outputs(out, report)
    if own_python:
        _show_known_bugs(out, table, outcomes)
    else:
        _show_failed_workarounds(out, outcomes)
    _show_differences(out, outcomes)
    if expect_pass:
        _show_unchecked(out, report)
    elif report.checked_nothing:
        out.say("Nothing was checked: no script passed or failed on any release.")
    if any(
        o.log and (o.verdict is Verdict.OTHER or not o.cell.is_recordable)
        for o in report.not_passed
    ):
        out.say(f"Full logs are in {report.logs}.")


def _show_unchecked(out: Terminal, report: RunReport) -> None:
    if not report.outcomes:
        out.say("--expect pass is not met: there was nothing to run.")
    if skipped := sum(outcome.verdict is Verdict.SKIP for outcome in report.not_passed):
        out.say(
            f"--expect pass is not met: {count(skipped, 'cell')} never ran. A skip counts only if"
            " the script asks for it, runs on another release, and leaves no release of --tf"
            " unchecked."
        )
    if any(group.printed.varies for group in report.outputs):
        out.say("--expect pass is not met: output that varies cannot be shown to be the same.")


def _show_notices(out: Terminal, report: RunReport) -> None:
    releases: dict[tuple[str, str], list[str]] = defaultdict(list)
    for outcome in report.outcomes:
        for notice in outcome.notices:
            releases[outcome.cell.name, notice].append(versions.column(outcome.cell.tf))
    if releases:
        out.heading("Notices")
    for (name, notice), found in releases.items():
        out.say(f"  {name} on {report.table.rows[0].span(found)}: {notice}")


def _show_outputs(out: Terminal, report: RunReport) -> None:
    for group in report.outputs:
        span = report.table.rows[0].span([versions.column(cell.tf) for cell in group.cells])
        how = "prints, against the group above" if group.diff else "prints"
        out.heading(f"On {span}, {group.cells[0].name} {how}:")
        text = shortened(group.diff) if group.diff else group.printed.text
        lines = (text or "(nothing on standard output)").split("\n")
        if not group.diff and len(lines) > FEW_LINES:
            lines[FEW_LINES:] = [f"... and {len(lines) - FEW_LINES} more lines"]
        for line in lines:
            out.say((f"  {line}", _DIFF_STYLES.get(line[:1], "") if group.diff else ""))
    if any(group.printed.varies for group in report.outputs):
        out.say(f"\nWhere you see LOW..HIGH or {{a|b}}, {VARYING_OUTPUT}.")


def _show_known_bugs(out: Terminal, table: Table, outcomes: Sequence[Outcome]) -> None:
    # A user's own script is no known bug, and its pass rules none out.
    tried = {o.cell.repro.id for o in outcomes if o.cell.repro.library and o.record.trials}
    known = [entry for entry in table.entries if entry.repro.id in tried]
    affected = [entry for entry in known if any(row.failure_ranges for row in entry.rows)]
    if known:
        out.heading(f"Known bugs in this environment: {len(affected)} of {len(known)} tried")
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
    out.say(f"\n{count(len(outcomes), 'cell')}: {tally or 'none'}.")
    if limited := sum(
        o.cell.is_recordable and o.unrecorded and o.record.trials > 0 for o in outcomes
    ):
        out.say(f"{limited} depended on --timeout or --memory: neither compared nor recorded.")
    if compared and not changed:
        new = sum(outcome.is_new for outcome in compared)
        out.say("Nothing differs from the record", f"; {new} new or refreshed." if new else ".")
