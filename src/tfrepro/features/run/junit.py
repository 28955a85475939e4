"""A run's outcomes as JUnit XML, for a CI server."""

from xml.etree.ElementTree import Element, SubElement

from tfrepro.command_line.junit import document
from tfrepro.features.run.outcome import Outcome
from tfrepro.features.run.result import RunResult
from tfrepro.verdicts.judge import Verdict
from tfrepro.verdicts.printed import VARYING_OUTPUT


def as_xml(result: RunResult) -> str:
    """Write a test case for each cell, and one more for each row whose output was compared."""
    report, expect_pass = result._report, result._expect_pass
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
