"""The report of `tfrepro test` as JUnit XML: one suite for each release."""

from xml.etree.ElementTree import Element, SubElement

from tfrepro.command_line.junit import document
from tfrepro.features.testing.result import TestedRelease, TestOutcome, TestsResult

_TAGS = {"fail": "failure", "other": "error", "skip": "skipped"}
_PROBLEMS = {"no tests": "pytest found no tests", "all skipped": "every test was skipped"}


def as_xml(result: TestsResult) -> str:
    """Write every test on every release, so that a CI server agrees with the exit status."""
    return document([_suite(result, release) for release in result.releases])


def _suite(result: TestsResult, release: TestedRelease) -> Element:
    suite = Element("testsuite", name=f"TensorFlow {release.tf}")
    if release.state != "tested":
        case = SubElement(suite, "testcase", classname="tfrepro", name=f"set-up[{release.tf}]")
        SubElement(case, "error", message=release.problem or _PROBLEMS[release.state])
    if release.state == "no tests":
        return suite
    unchecked = {each.test for each in result.unchecked if each.tf == release.tf}
    for outcome in result.results:
        if outcome.tf == release.tf:
            suite.append(_case(outcome, is_unchecked=outcome.test in unchecked))
    return suite


def _case(outcome: TestOutcome, *, is_unchecked: bool) -> Element:
    path, _, within_file = outcome.test.partition("::")
    qualified, bracket, parameters = within_file.partition("[")
    *classes, function = (qualified or path).split("::")
    case = Element(
        "testcase",
        classname=".".join([path.removesuffix(".py").replace("/", "."), *classes]),
        name=f"{function}{bracket}{parameters}[{outcome.tf}]",
        time=f"{outcome.seconds:.3f}",
    )
    tag, message = _TAGS.get(outcome.verdict), outcome.detail
    if is_unchecked:
        tag, message = "error", f"it did not run on both releases, so it was not checked: {message}"
    elif outcome.is_known_failure:
        # This is how pytest reports an expected failure.
        tag, message = "skipped", f"it fails on the baseline too: {message}"
    if tag:
        SubElement(case, tag, type=outcome.verdict, message=message).text = outcome.report
    return case
