"""What `tfrepro scan` prints."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tfrepro import versions
from tfrepro.console import Terminal, count
from tfrepro.features.scan.findings import Finding, LeftOut, Scan
from tfrepro.features.scan.project import SWITCH
from tfrepro.features.scan.values import Why
from tfrepro.formats import Model
from tfrepro.project.sources import HOST_SYNTAX
from tfrepro.record import installing
from tfrepro.record.surveys.api import words
from tfrepro.record.surveys.api.names import union

MOST_NAMED = 5
_WHY: dict[Why, str] = {
    "not-run": "the check on line {line} keeps it from running there",
    "undecided": "the version check on line {line} guards it, and could not be worked out",
    "handled": "the block on line {line} handles its absence",
    "types-only": "only a type checker reads it",
}


class ScanFinding(Model):
    """One place on one release. In a notebook, `line` counts from the top of `cell`."""

    file: str
    line: int
    cell: int | None
    name: str
    tf: str
    message: str
    instead: tuple[str, ...]
    # Those of `instead` that are not the same object, and were only seen to resolve.
    untried: tuple[str, ...]


class ScanLeftOut(Model):
    """A place that would be a finding on the releases in `tf`, but for the check on a line."""

    file: str
    line: int
    cell: int | None
    name: str
    tf: tuple[str, ...]
    reason: Why
    check_line: int


class ScanResult(Model):
    """The result of `scan`."""

    findings: tuple[ScanFinding, ...]
    warnings: tuple[ScanFinding, ...]
    left_out: tuple[ScanLeftOut, ...]
    # The releases asked for on which there is no finding. Empty if anything was skipped.
    clear: tuple[str, ...]
    skipped: tuple[str, ...]
    not_measured: tuple[str, ...]
    notices: tuple[str, ...]


def show(out: Terminal, scan: Scan) -> None:
    """Print the findings, the warnings, and what was not seen."""
    for finding in scan.findings:
        out.say((_place(finding), "bold"), f": {_message(scan, finding)}")
    if scan.warnings:
        heading = "Taken with a warning, so it may be ignored, or refused with another value:"
        out.say("\n" * bool(scan.findings), (heading, "bold"))
    for finding in scan.warnings:
        out.say(f"{_place(finding)}: {_message(scan, finding)}")
    for each in scan.left_out:
        why = _WHY[each.guard.why].format(line=each.guard.line)
        lacks = f"`{each.name}` would fail on {words.span(scan.names, each.releases)}"
        out.say(("left out ", "dim"), f"{_place(each)}: {lacks}, but {why}")
    for problem in scan.skipped:
        out.say(("skipped ", "yellow"), problem)
    gap = "\n" if scan.findings or scan.warnings or scan.left_out or scan.skipped else ""
    out.say(gap, (_summary(scan), "bold"))
    for notice in _notices(scan):
        out.paragraph(notice, indent="")


def as_object(scan: Scan) -> ScanResult:
    """Describe a scan."""
    return ScanResult(
        findings=tuple(_by_release(scan, scan.findings)),
        warnings=tuple(_by_release(scan, scan.warnings)),
        left_out=tuple(_left_out(scan, each) for each in scan.left_out),
        clear=tuple(scan.names.listed(scan.clear)),
        skipped=tuple(scan.skipped),
        not_measured=tuple(sorted(scan.not_measured)),
        notices=tuple(_notices(scan)),
    )


def _by_release(scan: Scan, findings: Sequence[Finding]) -> Iterator[ScanFinding]:
    for finding in findings:
        for tf in scan.names.listed(finding.releases):
            release = scan.names.bits([tf])
            offers = [each for each in finding.answer.instead if each.releases & release]
            yield ScanFinding(
                file=str(finding.path),
                line=finding.line,
                cell=finding.cell,
                name=finding.answer.availability.name,
                tf=tf,
                message=_message(scan, replace(finding, releases=release)),
                instead=tuple(each.name for each in offers),
                untried=tuple(each.name for each in offers if each.reason != "same"),
            )


def _left_out(scan: Scan, place: LeftOut) -> ScanLeftOut:
    return ScanLeftOut(
        file=str(place.path),
        line=place.line,
        cell=place.cell,
        name=place.name,
        tf=tuple(scan.names.listed(place.releases)),
        reason=place.guard.why,
        check_line=place.guard.line,
    )


def _place(finding: Finding | LeftOut) -> str:
    cell = f"cell {finding.cell}:" if finding.cell else ""
    return f"{finding.path}:{cell}{finding.line}"


def _message(scan: Scan, finding: Finding) -> str:
    answer, releases = finding.answer, finding.releases
    availability, where = answer.availability, words.span(scan.names, releases)
    said = next((text for text, on in availability.messages.items() if on & releases), "")
    if releases & availability.warned:
        return f"`{availability.name}` on {where}: {said}"
    state = "is refused" if availability.keyword else "only raises" if said else "is absent"
    parts = [f"`{availability.name}` {state} on {where}"]
    if releases & availability.needs_ending:
        return f"{parts[0]} {words.NEEDS_ENDING}"
    for each in (each for each in answer.instead if each.releases & releases):
        partly = f" on {words.span(scan.names, each.releases)}" * bool(releases & ~each.releases)
        caveat = "" if each.reason == "same" else f" ({words.REASONS[each.reason]})"
        verb = f"or {words.verb(each)}" if parts[1:] else words.verb(each)
        parts.append(f"{verb} {words.offer(each)}{partly}{caveat}")
    if answer.spellings:
        parts.append(f"did you mean `{answer.spellings[0]}`?")
    elif answer.attribute_only & releases:
        parts[1:] = ["it cannot be imported, but can be written out in full"]
    elif availability.present and not parts[1:]:
        parts.append(f"it is on {words.span(scan.names, availability.present)}")
    return "; ".join(parts)


def _summary(scan: Scan) -> str:
    found = count(len(scan.findings), "finding") if scan.findings else "No findings"
    read = f"{count(scan.uses, 'use')} of TensorFlow and Keras in {count(scan.files, 'file')}"
    if scan.skipped:
        return f"{found} among {read}. The scan is incomplete, since some code was skipped."
    if not (scan.uses and scan.clear):
        is_several = scan.findings and scan.targets.bit_count() > 1
        return f"{found} among {read}.{' Each release asked for has some.' * bool(is_several)}"
    claim = (
        "No name that was checked is lost on"
        if scan.start
        else "Every name that was checked resolves on"
    )
    return f"{found} among {read}. {claim} {words.span(scan.names, scan.clear)}."


def _notices(scan: Scan) -> Iterator[str]:
    for asked, surveyed in scan.stand_ins.items():
        yield f"{asked} was not surveyed, so {surveyed} stands for it."
    if scan.on_keras_2:
        files = count(len(scan.on_keras_2), "file")
        yield f"{SWITCH} is set, so in {files} tf.keras is read as tf-keras from 2.16 on."
    if any(": syntax error: " in problem for problem in scan.skipped):
        yield f"scan reads {HOST_SYNTAX}. For newer syntax, install tfrepro with a newer Python."
    offers = (offer for finding in scan.findings for offer in finding.answer.instead)
    if with_tf_keras := union(offer.releases for offer in offers if words.needs_tf_keras(offer)):
        releases = scan.names.listed(with_tf_keras)
        yield installing.tf_keras(releases[0] if len(releases) == 1 else None)
    if unknown := sorted(scan.not_measured):
        more = f" and {len(unknown) - MOST_NAMED} more" * (len(unknown) > MOST_NAMED)
        yield f"Not measured: {', '.join(unknown[:MOST_NAMED])}{more}."
    newest = versions.minor(scan.names.listed(scan.targets)[-1])
    yield (
        "Reading cannot see changed behaviour, the values or positions of arguments, names built"
        f" at run time, or objects that are passed in. `tfrepro test --tf {newest}` runs your"
        " tests there."
    )
