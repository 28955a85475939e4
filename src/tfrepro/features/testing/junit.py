"""The report of `tfrepro test` as JUnit XML: one suite for each release."""

from xml.etree.ElementTree import Element, SubElement

from tfrepro.command_line.junit import document
from tfrepro.features.testing.report import Column, TestReport

_TAGS = {"fail": "failure", "other": "error", "skip": "skipped"}


def as_xml(report: TestReport) -> str:
    """Write every test on every release. With a baseline, a failure that is not new is skipped."""
    return document([_suite(report, column) for column in report.columns])


def _suite(report: TestReport, column: Column) -> Element:
    suite, tf = Element("testsuite", name=f"TensorFlow {column.tf}"), column.tf
    if tf in report.all_skipped:
        case = SubElement(suite, "testcase", classname="tfrepro", name=f"set-up[{tf}]")
        SubElement(case, "error", message="every test was skipped")
    if column.problem or tf in report.without_tests:
        case = SubElement(suite, "testcase", classname="tfrepro", name=f"set-up[{tf}]")
        SubElement(case, "error", message=column.problem or "pytest found no tests")
        return suite
    regressions, unchecked = set(report.regressions), set(report.unchecked)
    can_compare = report.baseline and report.reference and not report.has_no_footing
    for test, row in report.grid.items():
        result, (place, _, name) = row[tf], test.partition("::")
        *classes, function = (name.partition("[")[0] or place).split("::")
        classname = ".".join([place.removesuffix(".py").replace("/", "."), *classes])
        name = f"{function}{''.join(name.partition('[')[1:])}[{tf}]"
        case = SubElement(suite, "testcase", classname=classname, name=name)
        case.set("time", f"{result.seconds:.3f}")
        if (test, tf) in unchecked:
            message = f"it did not run on both releases, so it was not checked: {result.detail}"
            SubElement(case, "error", type=result.verdict, message=message).text = result.report
        elif can_compare and result.is_bad and (test, tf) not in regressions:
            # As pytest reports an expected failure, so that the server agrees with the exit status.
            message = f"it fails on the baseline too: {result.detail}"
            SubElement(case, "skipped", type=result.verdict, message=message).text = result.report
        elif tag := _TAGS.get(result.verdict):
            SubElement(case, tag, type=result.verdict, message=result.detail).text = result.report
    return suite
