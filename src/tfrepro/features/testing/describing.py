"""Turning what the tests did on each release into the public result."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tfrepro.features.testing import words
from tfrepro.features.testing.failures import FailureGroup
from tfrepro.features.testing.lines import tally
from tfrepro.features.testing.report import Column, TestReport
from tfrepro.features.testing.result import (
    MovedPackage,
    OneTest,
    SharedError,
    TestedRelease,
    TestOutcome,
    TestsResult,
)


def describe(report: TestReport, groups: Sequence[FailureGroup]) -> TestsResult:
    """Describe every test's verdicts, what changed, each release's set-up, and the errors."""
    outcomes = _outcomes(report)
    return TestsResult(
        results=outcomes,
        baseline=report.reference,
        regressions=_named(report.regressions),
        fixes=_named(report.fixes),
        no_longer_run=_named(report.dropped),
        unchecked=_named(report.unchecked),
        releases=tuple(_release(report, column) for column in report.columns),
        errors=tuple(map(_error, groups)),
        today=report.today,
        summary=" ".join([_headline(report, outcomes), *_gaps(report)]),
        notices=tuple(report.notices),
        exit_status=report.status,
    )


def _named(pairs: Iterable[tuple[str, str]]) -> tuple[OneTest, ...]:
    return tuple(OneTest(test=test, tf=tf) for test, tf in pairs)


def _outcomes(report: TestReport) -> tuple[TestOutcome, ...]:
    can_compare = bool(report.baseline and report.reference) and not report.baseline_has_no_pass
    counting = {*report.regressions, *report.unchecked}
    found = []
    for test, row in report.grid.items():
        for tf, result in row.items():
            outcome = TestOutcome(
                test=test,
                tf=tf,
                verdict=result.verdict,
                detail=result.detail,
                seconds=result.seconds,
                report=result.report,
                is_a_test=test not in report.endings,
                is_known_failure=can_compare and result.is_bad and (test, tf) not in counting,
            )
            found.append(outcome)
    return tuple(found)


def _release(report: TestReport, column: Column) -> TestedRelease:
    fitted = column.fitted
    moved = []
    for move in fitted.moves if fitted else ():
        why = move.why.model_dump()
        moved.append(
            MovedPackage(package=move.package, asked=move.asked, version=move.version, **why)
        )
    results = (row[column.tf] for name, row in report.grid.items() if name not in report.endings)
    was_retried = column.on_keras_2 is not None
    return TestedRelease(
        tf=column.tf,
        state=report.state_of(column),
        problem=column.problem,
        python=fitted.lock.python if fitted else None,
        packages=fitted.lock.versions if fitted else {},
        ran_with=column.ran_with,
        moved=tuple(moved),
        rescued=tuple(report.rescued(column)) if was_retried else None,
        retried=sum(r.is_bad and not r.is_unreached for r in results) if was_retried else 0,
        notices=(*column.notices, *_missing_modules(report, column)),
        logs=tuple(column.logs),
    )


def _missing_modules(report: TestReport, column: Column) -> list[str]:
    """Say what each unchecked test that skipped itself on this release could not import."""
    unchecked = {name for name, _ in report.unchecked}
    reasons: Counter[str] = Counter()
    for name in sorted(unchecked):
        result = report.grid[name].get(column.tf)
        if result and result.lacks_module:
            reasons[result.detail] += 1
    return [
        f"{number} skipped for want of a module ({reason}); add it with --with, or use --deselect"
        for reason, number in reasons.items()
    ]


def _error(group: FailureGroup) -> SharedError:
    known = group.diagnosis
    return SharedError(
        detail=group.example.detail,
        tests=_named((test, tf) for test, releases in group.tests.items() for tf in releases),
        is_new=group.is_new,
        matches=known.matches,
        facts=known.facts,
        explanations=tuple(words.known(group)),
    )


def _headline(report: TestReport, outcomes: Sequence[TestOutcome]) -> str:
    """Say in one sentence what changed, or what kept the tests from running."""
    if not report.ran:
        return "No release could be tested."
    if not report.grid:
        return (
            "pytest found no tests in this shard."
            if report.is_a_shard
            else "pytest found no tests."
        )
    if report.baseline_has_no_pass:
        return f"No test passes on the baseline, {report.baseline}, so nothing can be compared."
    if report.reference is None or len(report.ran) == 1:
        return "; ".join(f"{c.tf}: {tally(outcomes, c.tf)}" for c in report.ran) + "."
    new = _by_release(report, report.regressions)
    if not new:
        new = "none among the tests that ran" if report.unchecked else "none"
    return f"New failures since {report.reference}: {new}."


def _gaps(report: TestReport) -> list[str]:
    """Say in a sentence each what was not run."""
    if not report.ran:
        return []
    sentences = []
    if dropped := _by_release(report, set(report.dropped) - set(report.unchecked)):
        sentences.append(f"No longer run: {dropped}.")
    if expected := _by_release(report, report.now_expected_to_fail):
        sentences.append(f"Now failing, though marked as expected to: {expected}.")
    if report.baseline and report.always_skipped and not report.all_skipped:
        sentences.append(f"Skipped on every release: {len(report.always_skipped)}.")
    if untested := [c.tf for c in report.columns if c.problem] + report.without_tests:
        sentences.append(f"Not tested: {', '.join(untested)}.")
    if report.all_skipped:
        sentences.append(f"Every test was skipped on {', '.join(report.all_skipped)}.")
    if unchecked := _by_release(report, report.unchecked):
        sentences.append(f"Not checked, as they did not run on both releases: {unchecked}.")
    return sentences


def _by_release(report: TestReport, found: Iterable[tuple[str, str]]) -> str:
    counts = Counter(tf for _, tf in found)
    return ", ".join(f"{counts[c.tf]} on {c.tf}" for c in report.ran if c.tf in counts)
