"""The report of `tfrepro test` as Markdown, short enough for a pull request."""

from tfrepro.features.testing import lines
from tfrepro.features.testing.result import SharedError, TestsResult
from tfrepro.record.text.markdown import SYMBOLS, escape, fenced, grid
from tfrepro.verdicts.judge import Verdict

MAX_ROWS, MAX_ERRORS, MAX_NAMED, MAX_NAME = 50, 15, 5, 200
# GitHub refuses a comment of more than 65,536 characters.
MAX_LENGTH = 60_000


def as_markdown(result: TestsResult) -> str:
    """Write what changed, each release's counts, the failures by error, and what moved."""
    counts = [f"- **{r.tf}**: {escape(lines.of_release(result, r))}" for r in result.releases]
    keras = escape(" ".join(lines.on_keras(result)))
    parts = [f"## {escape(result.summary)}", "\n".join(counts), keras, *_grid(result)]
    for error in result.errors[:MAX_ERRORS]:
        parts += _error(result, error)
    if len(result.errors) > MAX_ERRORS:
        parts.append(f"{len(result.errors) - MAX_ERRORS} more errors are not shown.")
    notes = [f"- {escape(notice)}" for notice in result.notices]
    for release in result.releases:
        notes += [f"- **{release.tf}**: {escape(note)}" for note in lines.notes_on(release)]
    if notes:
        parts += ["### What moved, and notices", "\n".join(notes)]

    text = "\n\n".join(filter(None, parts))
    if len(text) > MAX_LENGTH:
        text = text[:MAX_LENGTH].rpartition("\n")[0] + "\n\n(cut short)"
    return f"{text}\n"


def _grid(result: TestsResult) -> list[str]:
    changed = lines.changed_rows(result)
    if not changed:
        return []
    rows = []
    for name, outcomes in list(changed.items())[:MAX_ROWS]:
        row = [escape(name[:MAX_NAME])]
        for outcome in outcomes:
            symbol = SYMBOLS[Verdict(outcome.verdict)]
            row.append(f"{symbol} {escape(lines.verdict_of(result, outcome))}")
        rows.append(row)
    header = ["Test", *(release.tf for release in result.tested)]
    return [grid(header, rows), escape(lines.below_the_grid(result, len(changed), len(rows)))]


def _error(result: TestsResult, error: SharedError) -> list[str]:
    tests = lines.tests_of(error)
    named = [f"- {escape(name[:MAX_NAME])}" for name in tests[:MAX_NAMED]]
    if len(tests) > MAX_NAMED:
        named.append(f"- and {len(tests) - MAX_NAMED} more")
    heading = f"### {lines.where(result, error)}"
    return [heading, fenced(error.detail), "\n".join(named), *map(escape, error.explanations)]
