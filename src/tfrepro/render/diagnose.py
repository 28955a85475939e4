"""What `tfrepro diagnose` prints."""

from collections.abc import Sequence

from tfrepro.answers.diagnose.findings import Diagnosed
from tfrepro.render import terminal
from tfrepro.render.console import Terminal
from tfrepro.render.ranges import ranges_seen

_STYLES = {"likely": "bold green", "possible": "yellow"}


def show(out: Terminal, findings: Sequence[Diagnosed]) -> None:
    """Print the known failures that match, grouped by their line in the log."""
    if not findings:
        out.say("No known failure matches.")
    for line in dict.fromkeys(finding.match.line for finding in findings):
        causes = [finding for finding in findings if finding.match.line == line]
        out.say((f"Line {line}: ", "bold"), causes[0].match.quote)
        if len(causes) > 1:
            out.say(f"{len(causes)} known causes share this message; 'Tell by' sets them apart.")
        for finding in causes:
            _show_finding(out, finding)
        out.say()
    if not any(finding.match.confidence == "likely" for finding in findings):
        out.say(
            "If a short script shows the error, `tfrepro bisect script.py` finds the release and"
            " the package that brought it."
        )


def _show_finding(out: Terminal, finding: Diagnosed) -> None:
    match, repro = finding.match, finding.cpu.repro
    label = (match.confidence, _STYLES[match.confidence])
    out.say("\n", (repro.id, "bold"), " (", label, f"): {repro.title}")
    if match.confidence == "possible":
        out.paragraph("The message is a common one, and nothing near it confirms this cause.")
    if tell := repro.settings.diagnose.tell:
        out.paragraph(f"Tell by: {tell}")
    for line in ranges_seen(finding.cpu, finding.gpu):
        out.paragraph(f"Range: {line}")
    if repro.cause:
        out.paragraph(f"Cause: {repro.cause}")
    terminal.show_advice(out, finding.cpu, finding.gpu)
    if repro.settings.source:
        out.say(f"  Source: {repro.settings.source}")
