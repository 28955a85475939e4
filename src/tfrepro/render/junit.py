"""A run's outcomes as JUnit XML, for a CI server."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from tfrepro.verdicts.judge import Verdict
from tfrepro.verdicts.printed import VARYING_OUTPUT
from tfrepro.workflows.run.job import RunReport
from tfrepro.workflows.run.outcome import Outcome

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COUNTS = {"failure": "failures", "error": "errors", "skipped": "skipped"}


def as_xml(report: RunReport, *, expect_pass: bool) -> str:
    """Write a test case for each cell, and one more for each row whose output was compared."""
    suite = Element("testsuite", name="tfrepro")
    for outcome in report.outcomes:
        cell, record = outcome.cell, outcome.record
        name = f"{cell.name}[{cell.tf}]"
        case = SubElement(suite, "testcase", classname=cell.repro.id, name=name)
        case.set("time", f"{outcome.seconds:.3f}")
        if tag := _tag(outcome, expect_pass):
            changes = (
                f"{c.workaround or 'it'} was {c.before}, now {c.after}" for c in outcome.changes
            )
            message = "; ".join(filter(None, (*changes, record.detail)))
            SubElement(case, tag, type=record.verdict.value, message=message).text = record.excerpt
        if said := "\n".join(filter(None, (*outcome.notices, outcome.log))):
            SubElement(case, "system-out").text = said
    for group in report.outputs:
        cell = group.cells[0]
        name = f"{cell.name}[output from {cell.tf}]"
        case = SubElement(suite, "testcase", classname=cell.repro.id, name=name)
        if group.diff:
            SubElement(case, "failure", message="it prints something else").text = group.diff
        elif group.printed.varies and expect_pass:
            SubElement(case, "error", message=VARYING_OUTPUT).text = group.printed.text

    return document([suite])


def document(suites: Sequence[Element]) -> str:
    """Write suites of test cases as a file, each with its totals."""
    for suite in suites:
        suite.set("tests", str(len(suite)))
        for tag, count in _COUNTS.items():
            suite.set(count, str(len(suite.findall(f"*/{tag}"))))
        suite.set("time", f"{sum(float(case.get('time', 0)) for case in suite):.3f}")
    (root := Element("testsuites")).extend(suites)
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{_NOT_XML.sub("?", text)}\n'


def _tag(outcome: Outcome, expect_pass: bool) -> str | None:
    if outcome.has_error:
        return "error"
    if outcome.changes:
        return "failure"
    if outcome.verdict is Verdict.PASS:
        return None
    if outcome.verdict is Verdict.SKIP:
        return "error" if expect_pass and not outcome.is_excused else "skipped"
    # As pytest reports an expected failure.
    if outcome.cell.is_recordable and not (expect_pass or outcome.is_new or outcome.unrecorded):
        return "skipped"
    return "failure" if outcome.verdict.shows_bug else "error"
