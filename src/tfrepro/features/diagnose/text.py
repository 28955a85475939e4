"""What `tfrepro diagnose` prints."""

import re
from collections.abc import Sequence

from tfrepro import versions
from tfrepro.console import Terminal
from tfrepro.features.diagnose.result import Caveat, DiagnoseResult, KnownFact, KnownMatch, Lead
from tfrepro.features.diagnose.rules import REPAIR
from tfrepro.record.surveys.rewrites import offers

MAX_LISTED = 20
_OF_A_GPU = re.compile(r"\bGPUs?\b|Cannot assign a device|NCHW|[Nn]ccl")
_STYLES = {"likely": "bold green", "possible": "yellow"}


def show(out: Terminal, result: DiagnoseResult) -> None:
    """Print the known failures and the facts, grouped by their line in the log."""
    if result.lead:
        out.say((result.lead.cause, "bold"))
        out.say(result.lead.action, "\n")
    asides = _asides(result)
    answers = _answers(result)
    if not answers:
        out.say("No known failure matches the error." if asides else "No known failure matches.")
    action = result.lead.action if result.lead else ""
    lines = [answer.line for answer in answers]
    if result.lead:
        lines.insert(0, result.lead.line)
    for line in dict.fromkeys(lines):
        _show_line(out, [answer for answer in answers if answer.line == line], action)
    _show_unexplained(out, result)
    for match in asides:
        out.say((f"Line {match.line}: ", "bold"), match.quote)
        out.paragraph(
            "The program ran on after this, so it matters only if the error follows from it."
            f" `tfrepro show {match.repro}` explains it."
        )
    _show_versions(out, result)
    out.say(f"Next: {_next_step(result)}")


def _asides(result: DiagnoseResult) -> list[KnownMatch]:
    """List the mere log lines that are not the answer, since the program stopped later."""
    leading_line = result.lead.line if result.lead else None
    return [each for each in result.matches if each.is_only_logged and each.line != leading_line]


def _answers(result: DiagnoseResult) -> list[KnownMatch | KnownFact]:
    """List all that is said of other lines than the asides. What was measured precedes a guess."""
    likely = [match for match in result.matches if match.confidence == "likely"]
    possible = [match for match in result.matches if match.confidence == "possible"]
    answers: list[KnownMatch | KnownFact] = [*likely, *result.facts, *possible]
    aside_lines = {match.line for match in _asides(result)}
    return [answer for answer in answers if answer.line not in aside_lines]


def _next_step(result: DiagnoseResult) -> str:
    repair = f"{REPAIR} finds versions with which your code runs, by trying them."
    if result.lead:
        if _is_a_rewrite(result, result.lead):
            logged = result.versions.tensorflow
            release = versions.minor(logged) if logged else "YOUR_RELEASE"
            return (
                f"make that edit. `tfrepro upgrade . --tf {release}` finds the other places that"
                " need one, and checks the numbers."
            )
        if "tfrepro repair" in result.lead.action:
            return result.lead.action
        return f"follow the advice at the top. If your code still stops, {repair}"
    if any(map(_OF_A_GPU.search, result.unmatched)):
        for match in _asides(result):
            if "cuda" in match.quote.lower():
                return (
                    f"the error is about a GPU, so it may follow from line {match.line}."
                    f" Read `tfrepro show {match.repro}` first."
                )
    if _answers(result):
        return f"check whether one of these is your case. If none is, {repair}"
    if result.hints and not result.unmatched:
        return "follow the hint. Nothing in this log points to a version."
    if result.unmatched:
        return (
            f"if this code ran with other versions, {repair} `tfrepro bisect SCRIPT --tf all` finds"
            " the release that brought the error."
        )
    return (
        "give it the whole traceback. If the numbers changed with no error,"
        " `tfrepro bisect SCRIPT --tf all --compare output` finds the cause."
    )


def _is_a_rewrite(result: DiagnoseResult, lead: Lead) -> bool:
    """Say whether the lead's action is just an edit that a rewrite rule makes."""
    for match in result.matches:
        if match.fixes and any(each.text == lead.action for each in match.workarounds):
            return True
    answers: list[KnownMatch | KnownFact] = [*result.matches, *result.facts]
    return any(fix.advice == lead.action for answer in answers for fix in answer.fixes)


def _show_line(out: Terminal, answers: Sequence[KnownMatch | KnownFact], said_already: str) -> None:
    matches = [answer for answer in answers if isinstance(answer, KnownMatch)]
    first = matches[0] if matches else answers[0]
    out.say((f"Line {first.line}: ", "bold"), first.quote)
    if len(matches) > 1:
        out.say(f"{len(matches)} known causes share this message; 'Tell by' sets them apart.")
    for answer in answers:
        if isinstance(answer, KnownMatch):
            _show_match(out, answer)
        else:
            _show_fact(out, answer, said_already)
    out.say()


def _show_match(out: Terminal, match: KnownMatch) -> None:
    label = (match.confidence, _STYLES[match.confidence])
    out.say("\n", (match.repro, "bold"), " (", label, f"): {match.title}")
    if match.confidence == "possible":
        out.paragraph(
            "The message is a common one or is not whole, and nothing near it confirms this cause."
        )
    for fix in match.fixes:
        out.paragraph(f"Fix: {offers.in_words(fix)}")
    if match.tell:
        out.paragraph(f"Tell by: {match.tell}")
    out.paragraph(f"Status: {match.status_text}")
    for line in match.range:
        out.paragraph(f"Range: {line}")
    if match.cause:
        out.paragraph(f"Cause: {match.cause}")
    for workaround in match.workarounds:
        out.paragraph(f"Workaround: {workaround.text} ({workaround.status})")
    if match.no_workaround:
        out.paragraph(f"Workaround: {match.no_workaround}")
    if match.source:
        out.say(f"  Source: {match.source}")
    if match.behaviour:
        out.say(f'  Found by: the behaviour survey, in "{match.behaviour}"')


def _show_fact(out: Terminal, fact: KnownFact, said_already: str) -> None:
    out.say("\n", (fact.subject, "bold"), " (", (fact.basis, "green"), f"): {fact.headline}")
    for fix in fact.fixes:
        out.paragraph(f"Fix: {offers.in_words(fix)}")
    for line in fact.details:
        out.paragraph(line)
    if fact.action != said_already and not fact.fixes:
        out.paragraph(fact.action)


def _show_unexplained(out: Terminal, result: DiagnoseResult) -> None:
    for error in result.unexplained:
        for hint in error.hints:
            out.say((f"Line {error.line}: ", "bold"), error.quote)
            out.paragraph(f"Hint: {hint}")
            out.say()
    unmatched = [error for error in result.unexplained if not error.hints]
    if unmatched:
        out.say(("Errors that tfrepro cannot explain:", "bold"))
    for error in unmatched[:MAX_LISTED]:
        out.say(f"  Line {error.line}: {error.quote}")
        if error.raised_by:
            out.say(
                f"    These words are those of {error.raised_by}. That alone blames no version."
            )
    if len(unmatched) > MAX_LISTED:
        out.say(f"  and {len(unmatched) - MAX_LISTED} more, which --json lists")


def _show_versions(out: Terminal, result: DiagnoseResult) -> None:
    logged = result.versions
    parts = {"TensorFlow": logged.tensorflow, "Keras": logged.keras, "Python": logged.python}
    if shown := ", ".join(f"{part} {version}" for part, version in parts.items() if version):
        out.say(("The log shows ", "bold"), f"{shown}.")
    for caveat in result.caveats:
        out.paragraph(_in_words(caveat))


def _in_words(caveat: Caveat) -> str:
    if caveat.code == "not-seen":
        return (
            f"On TensorFlow {caveat.version} this error was not seen for"
            f" {', '.join(caveat.subjects)}, so your cause may be another, or another patch or"
            " package may bring it."
        )
    beside = f" with TensorFlow {caveat.beside}" if caveat.beside else ""
    return (
        f"{caveat.part} {caveat.version} lies outside what was measured{beside}:"
        f" {caveat.part} {_in_runs(caveat.measured)}. These answers may not hold for it."
    )


def _in_runs(minors: Sequence[str]) -> str:
    """Write minor versions as in `1.15, 2.6 to 2.9`."""
    runs: list[list[str]] = []
    for version in minors:
        major, minor = version.split(".")
        if runs and runs[-1][-1] == f"{major}.{int(minor) - 1}":
            runs[-1].append(version)
        else:
            runs.append([version])
    spans = [run[0] if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs]
    return ", ".join(spans) or "none"
