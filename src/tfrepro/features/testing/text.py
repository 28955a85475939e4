"""The report of `tfrepro test`, for a terminal."""

from collections.abc import Sequence
from pathlib import Path

from tfrepro.console import Part, Terminal
from tfrepro.features.testing import words
from tfrepro.features.testing.failures import FailureGroup
from tfrepro.features.testing.report import TestReport
from tfrepro.record.text.terminal import STYLES
from tfrepro.verdicts.judge import Verdict

MAX_ROWS, MAX_GROUPS, MAX_NAMED = 60, 25, 5


def show(out: Terminal, report: TestReport, groups: Sequence[FailureGroup]) -> None:
    """Print what changed, the failures by error, what moved, and each release's counts."""
    out.say((words.headline(report), "bold"))
    if names := words.changed_rows(report)[:MAX_ROWS]:
        out.say()
        # The names come last, as they are the one column that may wrap.
        rows: list[list[Part]] = [
            [*((cell, STYLES[Verdict(cell.rstrip("*"))]) for cell in cells), name]
            for name, cells in words.cells(report, names)
        ]
        out.table([*(column.tf for column in report.ran), ""], rows)
        out.say(words.rest(report, len(names)))
    for group in groups[:MAX_GROUPS]:
        out.say("\n", (f"{words.where(group, report)}: ", "bold"), group.example.detail)
        for name in list(group.tests)[:MAX_NAMED]:
            out.say(f"    {name}")
        if len(group.tests) > MAX_NAMED:
            out.say(f"    and {len(group.tests) - MAX_NAMED} more")
        for line in words.known(group):
            out.paragraph(line)
    if len(groups) > MAX_GROUPS:
        out.say(f"\n{len(groups) - MAX_GROUPS} more errors are in --json and --junitxml.")
    out.say()
    for column in report.columns:
        out.say((f"{column.tf}: ", "bold"), words.outcome(report, column))
        for line in (
            *map(words.move, column.fitted.moves if column.fitted else ()),
            *column.notices,
        ):
            out.paragraph(line)
    if groups and (logs := [log for column in report.ran for log in column.logs]):
        out.say(f"pytest's own output is in {Path(logs[0]).parents[1]}.")
