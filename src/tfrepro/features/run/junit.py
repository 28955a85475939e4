"""The report of `tfrepro run` as JUnit XML, for a CI server."""

from xml.etree.ElementTree import Element, SubElement

from tfrepro.command_line.junit import document
from tfrepro.features.run.result import CellResult, RunResult, SameOutput
from tfrepro.planning.cells import row_name
from tfrepro.verdicts.printed import VARYING_OUTPUT


def as_xml(result: RunResult) -> str:
    """Write a test case for each result, and one more for each output that was compared."""
    suite = Element("testsuite", name="tfrepro")
    suite.extend([_of_result(each) for each in result.results])
    suite.extend([_of_output(group, is_a_gate=bool(result.expect)) for group in result.outputs])
    return document([suite])


def _of_result(each: CellResult) -> Element:
    name = f"{row_name((each.repro, each.variant))}[{each.tf}]"
    case = Element("testcase", classname=each.repro, name=name, time=f"{each.seconds:.3f}")
    if each.counts_as != "passed":
        changes = [f"{c.workaround or 'it'} was {c.before}, now {c.after}" for c in each.changes]
        message = "; ".join(filter(None, (*changes, each.detail)))
        SubElement(
            case, each.counts_as, type=each.verdict.value, message=message
        ).text = each.excerpt
    if said := "\n".join(filter(None, (*each.notices, each.log))):
        SubElement(case, "system-out").text = said
    return case


def _of_output(group: SameOutput, *, is_a_gate: bool) -> Element:
    name = f"{row_name((group.repro, group.variant))}[output from {group.tf[0]}]"
    case = Element("testcase", classname=group.repro, name=name)
    if group.diff:
        SubElement(case, "failure", message="it prints something else").text = group.diff
    elif is_a_gate and group.varies:
        SubElement(case, "error", message=VARYING_OUTPUT).text = group.output
    elif is_a_gate and not group.output.strip():
        SubElement(case, "error", message="it prints nothing to compare")
    return case
