"""The report of `tfrepro test` as Markdown, short enough for a pull request."""

from collections.abc import Sequence

from tfrepro.features.testing import words
from tfrepro.features.testing.failures import FailureGroup
from tfrepro.features.testing.report import TestReport
from tfrepro.record.text.markdown import SYMBOLS, escape, fenced, grid
from tfrepro.verdicts.judge import Verdict

MAX_ROWS, MAX_GROUPS, MAX_NAMED = 50, 15, 5
# GitHub refuses a comment of more than 65,536 characters.
MAX_LENGTH = 60_000


def as_markdown(report: TestReport, groups: Sequence[FailureGroup]) -> str:
    """Write what changed, each release's counts, the failures by error, and what moved."""
    parts = [f"## {escape(words.headline(report))}"]
    parts.append(
        "\n".join(f"- **{c.tf}**: {escape(words.outcome(report, c))}" for c in report.columns)
    )
    if names := words.changed_rows(report)[:MAX_ROWS]:
        rows = (
            [escape(name[:200]), *map(_marked, cells)] for name, cells in words.cells(report, names)
        )
        parts += [grid(["Test", *(column.tf for column in report.ran)], rows)]
        parts += [escape(words.rest(report, len(names)))]
    for group in groups[:MAX_GROUPS]:
        named = [f"- {escape(name[:200])}" for name in list(group.tests)[:MAX_NAMED]]
        named += [f"- and {len(group.tests) - MAX_NAMED} more"] * (len(group.tests) > MAX_NAMED)
        parts += [
            f"### {words.where(group, report)}",
            fenced(group.example.detail),
            "\n".join(named),
        ]
        parts += map(escape, words.known(group))
    parts += [f"{len(groups) - MAX_GROUPS} more errors are not shown."] * (len(groups) > MAX_GROUPS)
    notes = [f"- {escape(notice)}" for notice in report.notices]
    for column in report.columns:
        lines = (*map(words.move, column.fitted.moves if column.fitted else ()), *column.notices)
        notes += [f"- **{column.tf}**: {escape(line)}" for line in lines]
    parts += ["### What moved, and notices", "\n".join(notes)] * bool(notes)
    text = "\n\n".join(filter(None, parts))
    return (
        f"{text}\n"
        if len(text) <= MAX_LENGTH
        else f"{text[:MAX_LENGTH].rpartition(chr(10))[0]}\n\n(cut short)\n"
    )


def _marked(cell: str) -> str:
    return f"{SYMBOLS[Verdict(cell.rstrip('*'))]} {escape(cell)}"
