"""The report of `tfrepro test`, for `--json`."""

from collections.abc import Sequence

from tfrepro.features.diagnose.result import of_diagnose
from tfrepro.features.testing import words
from tfrepro.features.testing.failures import FailureGroup
from tfrepro.features.testing.report import Column, TestReport


def as_object(report: TestReport, groups: Sequence[FailureGroup]) -> dict[str, object]:
    """Describe every result, what changed, each release's set-up, and the failures by error."""
    return {
        "results": [
            {"test": name, "tf": tf, "verdict": r.verdict, "detail": r.detail, "seconds": r.seconds}
            for name, row in report.grid.items()
            for tf, r in row.items()
        ],
        "baseline": report.reference,
        "regressions": [{"test": name, "tf": tf} for name, tf in report.regressions],
        "fixes": [{"test": name, "tf": tf} for name, tf in report.fixes],
        "unchecked": [{"test": name, "tf": tf} for name, tf in report.unchecked],
        "releases": [_release(report, column) for column in report.columns],
        "errors": [
            {
                "detail": group.example.detail,
                "tests": [
                    {"test": n, "tf": tf} for n, found in group.tests.items() for tf in found
                ],
                **of_diagnose(group.diagnosis).model_dump(include={"matches", "facts"}),
            }
            for group in groups
        ],
        "summary": words.headline(report),
        "notices": report.notices,
    }


def _release(report: TestReport, column: Column) -> dict[str, object]:
    fitted = column.fitted
    return {
        "tf": column.tf,
        "problem": column.problem,
        "python": fitted.lock.python if fitted else None,
        "packages": fitted.lock.versions if fitted else {},
        "moved": [
            {"package": m.package, "asked": m.asked, "version": m.version, **m.why.model_dump()}
            for m in (fitted.moves if fitted else ())
        ],
        "rescued": None if column.on_keras_2 is None else report.rescued(column),
        "notices": column.notices,
        "logs": column.logs,
    }
