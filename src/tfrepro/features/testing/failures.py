"""A project's failed tests, grouped by their error, with what `diagnose` knows of each."""

import re
from collections import defaultdict
from dataclasses import dataclass

from tfrepro.features.diagnose.function import diagnose
from tfrepro.features.diagnose.result import DiagnoseResult
from tfrepro.features.testing.report import TestReport
from tfrepro.verdicts.evidence import fingerprint
from tfrepro.verdicts.tests import TestResult

# Where a module lies differs between releases.
_PLACE = re.compile(r" \(\S+\.py\)")


@dataclass(frozen=True)
class FailureGroup:
    """The tests that went wrong with one error."""

    example: TestResult
    # By test, the releases.
    tests: dict[str, list[str]]
    # Whether any of them is fine on the release that changes are counted from.
    is_new: bool
    diagnosis: DiagnoseResult

    @property
    def releases(self) -> set[str]:
        """Every release on which the error occurred."""
        return {tf for releases in self.tests.values() for tf in releases}


def group_failures(report: TestReport) -> list[FailureGroup]:
    """Group the failures: new ones first, and then those that hit most tests."""
    examples: dict[str, TestResult] = {}
    tests: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, row in report.grid.items():
        for tf, result in row.items():
            if result.is_bad:
                key = fingerprint(_PLACE.sub("", result.detail))
                examples.setdefault(key, result)
                tests[key][name].append(tf)
    regressed = {name for name, _ in report.regressions}
    groups = (
        FailureGroup(
            example,
            dict(tests[key]),
            is_new=not regressed.isdisjoint(tests[key]),
            diagnosis=diagnose(example.traceback),
        )
        for key, example in examples.items()
    )
    return sorted(groups, key=lambda group: (not group.is_new, -len(group.tests)))
