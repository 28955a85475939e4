"""`tfrepro.diagnose`."""

from tfrepro.command_line.declaring import public
from tfrepro.features.diagnose import findings
from tfrepro.features.diagnose.result import DiagnoseResult, of_diagnose
from tfrepro.project.suite import Suite


@public
def diagnose(text: str) -> DiagnoseResult:
    """Find the known failures in a log or a traceback."""
    return of_diagnose(findings.diagnose([text], Suite.find()))
