"""Writing test cases as a JUnit XML file, for a CI server."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COUNTS = {"failure": "failures", "error": "errors", "skipped": "skipped"}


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
