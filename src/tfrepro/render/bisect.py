"""A search's result, as Markdown to paste into an issue."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tfrepro.render.markdown import escape, fenced, grid
from tfrepro.results.model import Cause
from tfrepro.workflows.bisect.investigation import FoundEdge, RowReport
from tfrepro.workflows.bisect.probes import PASSES, Probe


def as_markdown(reports: Sequence[RowReport], command: str) -> str:
    """Write the whole report, ending with the command that repeats it."""
    repro = reports[0].sweep[0].cell.repro
    parts = [f"# {escape(repro.title)}", *conclusions(reports)]
    for report in reports:
        parts.append(f"## Releases{_of_variant(report)}")
        parts.append(grid(["TensorFlow", "Verdict", "Detail"], _sweep_rows(report.sweep)))
        for finding in report.findings:
            parts += _finding(finding)
    failing = [probe for report in reports for probe in report.failing]
    if failing and not any(report.findings for report in reports):
        parts += ["## The error", fenced(failing[-1].judgement.excerpt)]
    parts += ["## The script", fenced(repro.source, "python")]
    for name, source in repro.helpers.items():
        parts += [f"{escape(name)}:", fenced(source, "python")]
    return "\n\n".join([*parts, "## To repeat this", fenced(command, "sh")])


def conclusions(reports: Sequence[RowReport]) -> Iterator[str]:
    """Yield a paragraph for each row worth reporting: what changed, or why nothing was found."""
    found = any(report.findings for report in reports)
    for report in reports:
        if found and not report.failing:
            # Another row has the answer, so advice on searching further would mislead.
            continue
        prefix = f"With the variant {escape(report.variant.name)}: " if report.variant else ""
        sentences = [f"{_headline(finding)}." for finding in report.findings]
        yield prefix + " ".join([*(sentences or [_no_edge(report.sweep)]), *_caveats(report.sweep)])


def _no_edge(sweep: Sequence[Probe]) -> str:
    known = [probe for probe in sweep if probe.state]
    if not known:
        reason = escape(sweep[-1].judgement.detail)
        return f"No release could be judged, so nothing is known of the bug: {reason}."
    span = _span(known)
    if all(probe.state == PASSES for probe in known):
        advice = "If it is intermittent, raise --trials; to search further, use --tf all."
        return f"It never failed on the releases that could be judged ({span}). {advice}"
    return f"It fails on every release that could be judged ({span}), so there is no edge in them."


def _caveats(sweep: Sequence[Probe]) -> Iterator[str]:
    if len({probe.state for probe in sweep} - {PASSES, None}) > 1:
        yield (
            "It fails with different errors, which are counted as different bugs;"
            " name the one that you mean with --match."
        )


def _headline(finding: FoundEdge) -> str:
    edge = finding.edge
    verb = edge.kind.capitalize()
    if edge.against_default:
        where = f"{verb} between this variant and the default row, on TensorFlow {edge.after}"
    elif edge.unjudged:
        hidden = ", ".join(edge.unjudged)
        where = f"{verb} after TensorFlow {edge.before}, by {edge.after} ({hidden} not judged)"
    else:
        where = f"{verb} between TensorFlow {edge.before} and {edge.after}"
    return f"{where}; {_cause(edge.cause)}"


def _cause(cause: Cause | None) -> str:
    if cause is None:
        return "no single package explains it"
    if cause.before is None or cause.after is None:
        change = f"{cause.after} being added" if cause.after else f"{cause.before} being removed"
        return f"the cause is {cause.package} {change}"
    hidden = f" ({', '.join(cause.unjudged)} not judged)" if cause.unjudged else ""
    return f"the cause is {cause.package} {cause.before} to {cause.after}{hidden}"


def _finding(finding: FoundEdge) -> list[str]:
    ends = (finding.before, finding.after)
    before, after = ({"python": end.hybrid.python} | end.hybrid.versions for end in ends)
    names = sorted(before | after)
    rows = [
        [
            name,
            before.get(name, "–"),
            after.get(name, "–"),
            "changed" * (before.get(name) != after.get(name)),
        ]
        for name in names
    ]
    header = [
        "Package",
        *(f"{escape(e.cell.spec.label)}: {e.judgement.verdict}" for e in ends),
        "",
    ]
    return [
        f"## {_headline(finding)}",
        finding.edge.note,
        fenced(finding.failing.judgement.excerpt),
        f"<details><summary>Both environments</summary>\n\n{grid(header, rows)}\n\n</details>",
    ]


def _sweep_rows(sweep: Sequence[Probe]) -> Iterator[list[str]]:
    def key(probe: Probe) -> object:
        return (probe.judgement.verdict, probe.state or probe.judgement.detail)

    for _, group in groupby(sweep, key=key):
        probes = list(group)
        seen = probes[0].judgement
        yield [_span(probes), seen.verdict.value, escape(seen.detail)]


def _span(probes: Sequence[Probe]) -> str:
    return " to ".join(dict.fromkeys((probes[0].cell.tf, probes[-1].cell.tf)))


def _of_variant(report: RowReport) -> str:
    return f", with the variant {escape(report.variant.name)}" if report.variant else ""
