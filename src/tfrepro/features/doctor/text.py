"""The report of `tfrepro doctor`: one line for each finding of its result."""

from tfrepro.console import Terminal
from tfrepro.features.doctor.result import Finding

_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}


def show(out: Terminal, finding: Finding) -> None:
    """Print one finding."""
    status = (f"{finding.status:<8}", _STYLES[finding.status])
    out.say(status, (f"{finding.topic:<13} ", "bold"), finding.text)
