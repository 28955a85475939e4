"""The sentences that every form of the report shares."""

from collections import Counter
from collections.abc import Iterable, Iterator

from tfrepro import versions
from tfrepro.console import count
from tfrepro.features.diagnose import explanations
from tfrepro.features.diagnose.pairings import PairingFact
from tfrepro.features.testing.failures import FailureGroup
from tfrepro.features.testing.report import Column, TestReport
from tfrepro.record import installing
from tfrepro.record.advice import advice_for
from tfrepro.record.surveys.packages import words
from tfrepro.running.projects.fitting import Move, Reason

_REASONS: dict[Reason, str] = {
    "release": "each release brings its own",
    "forced": "--with asks for it",
    "survey": "that version was not seen to work with this release",
    "conflict": "that version cannot be installed here",
    "import": "an import failed",
}


def headline(report: TestReport) -> str:
    """Say in one sentence what changed, or what kept the tests from running."""
    untested = [column.tf for column in report.columns if column.problem]
    untested += report.without_tests
    if not report.ran:
        return "No release could be tested."
    gap = f" Not tested: {', '.join(untested)}." if untested else ""
    if report.all_skipped:
        gap += f" Every test was skipped on {', '.join(report.all_skipped)}."
    if report.unchecked:
        unchecked = _by_release(report, report.unchecked)
        gap += f" Not checked, as they did not run on both releases: {unchecked}."
    if not report.grid:
        return f"pytest found no tests{' in this shard' * report.is_a_shard}.{gap}"
    if report.has_no_footing:
        return (
            f"No test passes on the baseline, {report.baseline}, so nothing can be compared.{gap}"
        )
    if report.reference is None or len(report.ran) == 1:
        return f"{'; '.join(f'{c.tf}: {tally(report, c)}' for c in report.ran)}.{gap}"
    new = _by_release(report, report.regressions)
    if dropped := _by_release(report, set(report.dropped) - set(report.unchecked)):
        gap = f" No longer run: {dropped}.{gap}"
    if not new and report.unchecked:
        new = "none among the tests that ran"
    return f"New failures since {report.reference}: {new or 'none'}.{gap}"


def _by_release(report: TestReport, found: Iterable[tuple[str, str]]) -> str:
    counts = Counter(tf for _, tf in found)
    return ", ".join(f"{counts[c.tf]} on {c.tf}" for c in report.ran if c.tf in counts)


def tally(report: TestReport, column: Column) -> str:
    """Count one release's verdicts."""
    rows = (row for name, row in report.grid.items() if name not in report.endings)
    counts = Counter(row[column.tf].verdict for row in rows)
    found = (f"{counts[v]} {v}" for v in ("pass", "fail", "other", "skip") if counts[v])
    text = ", ".join(found) or "no tests"
    return f"{text}, and pytest itself failed" if column.endings else text


def outcome(report: TestReport, column: Column) -> str:
    """Give one release's counts, and what Keras 2 rescues; or why it was not tested."""
    if column.problem:
        return f"not tested: {column.problem.removeprefix('not run: ')}"
    if column.on_keras_2 is None:
        return tally(report, column)
    results = (row[column.tf] for name, row in report.grid.items() if name not in report.endings)
    failing = sum(result.is_bad and not result.is_unreached for result in results)
    rescued = f"{len(report.rescued(column))} of the {failing} pass on Keras 2"
    text = f"{tally(report, column)}; {rescued} (TF_USE_LEGACY_KERAS=1, with tf-keras)"
    return f"{text}. {installing.tf_keras(column.tf)}" if report.rescued(column) else text


def changed_rows(report: TestReport) -> list[str]:
    """List the tests to show: new failures, then fixes, then other changes, then old failures."""
    uneven = (n for n, row in report.grid.items() if len({r.verdict for r in row.values()}) > 1)
    bad = (name for name, row in report.grid.items() if any(r.is_bad for r in row.values()))
    changed = (name for name, _ in (*report.regressions, *report.unchecked, *report.fixes))
    return list(dict.fromkeys((*changed, *uneven, *bad)))


def cells(report: TestReport, names: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield each test with its verdict on each release, starred where Keras 2 rescues it."""
    rescued = {column.tf: set(report.rescued(column)) for column in report.ran}
    for name in names:
        row = report.grid[name].items()
        yield name, [f"{result.verdict}{'*' * (name in rescued[tf])}" for tf, result in row]


def rest(report: TestReport, shown: int) -> str:
    """Account for the tests that the grid leaves out, and for its stars."""
    changed = len(changed_rows(report))
    parts = [f"{changed - shown} more changed or failed."] * (changed > shown)
    if same := len(report.grid) - changed:
        parts.append(
            f"{count(same, 'other test' if changed else 'test')} passed or skipped alike on each."
        )
    return " ".join(parts + ["* passes on Keras 2."] * any(map(report.rescued, report.ran)))


def move(found: Move) -> str:
    """Say what moved, and why."""
    cause = f" ({found.why.cause})" * bool(found.why.cause)
    return f"{found.asked} → {found.version}: {_REASONS[found.why.reason]}{cause}"


def where(group: FailureGroup, report: TestReport) -> str:
    """Say how many tests an error hit, and on which releases."""
    releases = ", ".join(column.tf for column in report.ran if column.tf in group.releases)
    return f"{count(len(group.tests), 'test')} on {releases}{', new' * group.is_new}"


def known(group: FailureGroup) -> Iterator[str]:
    """Yield a line for each thing that `diagnose` knows of the error."""
    for found in group.diagnosis.matches:
        repro, advice = found.cpu.repro, advice_for(found.cpu, found.gpu)
        workaround = f" Workaround: {advice[0].text} ({advice[0].status})" if advice else ""
        known = f"Known ({found.match.confidence}): {repro.title}"
        yield f"{known}; see `tfrepro show {repro.id}`.{workaround}"
    for fact in group.diagnosis.facts:
        yield explanations.tell(fact).headline
        across = fact.across.items() if isinstance(fact, PairingFact) else ()
        minors = set(map(versions.minor, group.releases))
        for tf, measured in across:
            if versions.minor(tf) in minors:
                yield f"{fact.subject} with {tf}: {words.working(measured)}."
