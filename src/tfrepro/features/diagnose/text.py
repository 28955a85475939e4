"""What `tfrepro diagnose` prints."""

from collections.abc import Sequence
from itertools import groupby

from packaging.version import Version

from tfrepro.console import Terminal
from tfrepro.features.diagnose.bounds import Caveat, Unaffected
from tfrepro.features.diagnose.explanations import hint, quote, tell
from tfrepro.features.diagnose.findings import Diagnosed, Diagnosis
from tfrepro.record.surveys.packages.words import between
from tfrepro.record.text import terminal
from tfrepro.record.text.ranges import ranges_seen, status

MAX_LISTED = 20
_STYLES = {"likely": "bold green", "possible": "yellow"}


def show(out: Terminal, diagnosis: Diagnosis) -> None:
    """Print the known failures and the facts, grouped by their line in the log."""
    findings, facts = diagnosis.matches, diagnosis.facts
    if not (findings or facts):
        out.say("No known failure matches.")
    quotes = {finding.match.line: finding.match.quote for finding in reversed(findings)}
    # What was measured comes before a guess.
    likely = [finding for finding in findings if finding.match.confidence == "likely"]
    lines = [
        *(finding.match.line for finding in likely),
        *(fact.error.line for fact in facts),
        *(finding.match.line for finding in findings),
    ]
    for line in dict.fromkeys(lines):
        causes = [finding for finding in findings if finding.match.line == line]
        told = [fact for fact in facts if fact.error.line == line]
        out.say((f"Line {line}: ", "bold"), quotes.get(line) or quote(told[0].error))
        if len(causes) > 1:
            out.say(f"{len(causes)} known causes share this message; 'Tell by' sets them apart.")
        for finding in (finding for finding in causes if finding in likely):
            _show_finding(out, finding)
        for each in map(tell, told):
            out.say(
                "\n", (each.subject, "bold"), " (", ("measured", "green"), f"): {each.headline}"
            )
            for text in each.lines:
                out.paragraph(text)
        for finding in (finding for finding in causes if finding not in likely):
            _show_finding(out, finding)
        out.say()
    for each_hint in diagnosis.hints:
        out.say((f"Line {each_hint.error.line}: ", "bold"), quote(each_hint.error))
        out.paragraph(f"Hint: {hint(each_hint, diagnosis.installed.tensorflow)}")
        out.say()
    if unmatched := diagnosis.unmatched:
        out.say(("Errors that nothing in the record explains:", "bold"))
        for error in unmatched[:MAX_LISTED]:
            out.say(f"  Line {error.line}: {quote(error)}")
        if len(unmatched) > MAX_LISTED:
            out.say(f"  and {len(unmatched) - MAX_LISTED} more, which --json lists")
    _show_versions(out, diagnosis)
    if not (facts or diagnosis.hints or likely):
        out.say(
            "If a short script shows the error, `tfrepro bisect script.py` finds the release and"
            " the package that brought it."
        )


def caveat(found: Caveat) -> str:
    """Say how a version in the log differs from those that were measured."""
    if isinstance(found, Unaffected):
        return (
            f"On TensorFlow {found.tf} this error was not seen for {', '.join(found.subjects)}, so"
            " your cause may be another, or another patch or package may bring it."
        )
    beside = f" with TensorFlow {found.beside}" if found.beside else ""
    return (
        f"{found.part} {found.version} lies outside what was measured{beside}:"
        f" {found.part} {_in_runs(found.measured)}. What the record says may not hold for it."
    )


def _in_runs(minors: Sequence[str]) -> str:
    """Write minors as in `1.15, 2.6 to 2.9`."""
    numbered = enumerate(map(Version, minors))
    runs = [list(run) for _, run in groupby(numbered, lambda n: (n[1].major, n[1].minor - n[0]))]
    return ", ".join(between(str(run[0][1]), str(run[-1][1])) for run in runs) or "none"


def _show_versions(out: Terminal, diagnosis: Diagnosis) -> None:
    found = diagnosis.installed
    parts = {"TensorFlow": found.tensorflow, "Keras": found.keras, "Python": found.python}
    if shown := ", ".join(f"{part} {version}" for part, version in parts.items() if version):
        out.say(("The log shows ", "bold"), f"{shown}.")
    for each in diagnosis.caveats:
        out.paragraph(caveat(each))


def _show_finding(out: Terminal, finding: Diagnosed) -> None:
    match, repro = finding.match, finding.cpu.repro
    label = (match.confidence, _STYLES[match.confidence])
    out.say("\n", (repro.id, "bold"), " (", label, f"): {repro.title}")
    if match.confidence == "possible":
        out.paragraph(
            "The message is a common one or is not whole, and nothing near it confirms this cause."
        )
    if sign := repro.settings.diagnose.tell:
        out.paragraph(f"Tell by: {sign}")
    out.paragraph(f"Status: {status(finding.cpu, finding.gpu)}")
    for line in ranges_seen(finding.cpu, finding.gpu):
        out.paragraph(f"Range: {line}")
    if repro.cause:
        out.paragraph(f"Cause: {repro.cause}")
    terminal.show_advice(out, finding.cpu, finding.gpu)
    if repro.settings.source:
        out.say(f"  Source: {repro.settings.source}")
