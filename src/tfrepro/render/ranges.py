"""When a failure appeared and was fixed, in words. They claim only what was seen."""

from collections.abc import Sequence

from tfrepro import versions
from tfrepro.results.model import Edge
from tfrepro.results.ranges import FailureRange, label
from tfrepro.results.table import Entry, TableRow
from tfrepro.verdicts.judge import Verdict

NOTHING = "–"


def appeared(entry: Entry, row: TableRow) -> str:
    """Say where each of the row's failure ranges begins."""
    starts = [
        _between(row, "appeared", found.last_good, found.first_bad)
        if found.last_good
        else f"≤ {label(found.first_bad, row.matrix_columns)}"
        for found in row.failure_ranges
    ]
    return "; ".join(starts or _from_variants(entry, row, "appeared")) or NOTHING


def fixed(entry: Entry, row: TableRow) -> str:
    """Say where each of the row's failure ranges ends."""
    ends = [_end(row, found) for found in row.failure_ranges]
    return "; ".join(ends or _from_variants(entry, row, "fixed")) or NOTHING


def ranges_seen(cpu: Entry, gpu: Entry) -> list[str]:
    """Write a line for each row that has failed, such as `fails on 2.9; fixed in 2.10`."""
    lines = []
    for entry, device in ((cpu, ""), (gpu, " on a GPU")):
        for row in (row for row in entry.rows if row.failure_ranges):
            failing = [tf for tf, verdict in row.verdicts.items() if verdict.shows_bug]
            variant = f" with {row.variant.name}" if row.variant else ""
            # What cures a variant may be a release of the package that it holds back.
            ends = [f"fixed {describe_edge(e, 'in ')}" for e in _variant_edges([row], "fixed")] or [
                "fixed " * bool(found.first_good) + _end(row, found, "in ")
                for found in row.failure_ranges
            ]
            lines.append(f"fails on {row.span(failing)}{variant}{device}; {'; '.join(ends)}")
    if not lines and any(row.stale for row in (*cpu.rows, *gpu.rows)):
        return ["unknown: the script or its lock has changed since it was recorded"]
    return lines or ["not seen to fail in any recorded run"]


def describe_edge(edge: Edge, if_exact: str = "") -> str:
    """Name the release behind a change: TensorFlow's, or that of the package that caused it."""
    release = f"after {edge.before}, by {edge.after}" if edge.unjudged else edge.after
    cause = edge.cause
    if cause is None or cause.package == "tensorflow":
        return release if edge.unjudged else if_exact + release
    if cause.after is None:
        culprit = f"{cause.package} removed"
    elif cause.unjudged:
        culprit = f"{cause.package} after {cause.before}, by {cause.after}"
    else:
        culprit = f"{cause.package} {cause.after}"
    return if_exact + (culprit if edge.against_default else f"{culprit} (with TF {release})")


def _end(row: TableRow, found: FailureRange, if_exact: str = "") -> str:
    if found.first_good:
        return _between(row, "fixed", found.last_bad, found.first_good, if_exact)
    last = label(found.last_bad, row.matrix_columns)
    later = [
        v for t, v in row.verdicts.items() if versions.order(t) > versions.order(found.last_bad)
    ]
    if Verdict.OTHER in later:
        return f"not fixed: another error after {last}"
    return f"not fixed as of {last}"


def _between(row: TableRow, kind: str, before: str, after: str, if_exact: str = "") -> str:
    low, high, columns = versions.order(before), versions.order(after), row.matrix_columns
    edges = [edge for edge in row.edges if edge.kind == kind and not edge.against_default]
    if inside := [
        e for e in edges if low <= versions.order(e.before) and versions.order(e.after) <= high
    ]:
        return " and ".join(describe_edge(edge, if_exact) for edge in inside)
    if any(low < versions.order(column) < high for column in columns):
        return f"after {label(before, columns)}, by {label(after, columns)}"
    return if_exact + label(after, columns)


def _from_variants(entry: Entry, row: TableRow, kind: str) -> list[str]:
    """For a default row that never fails, the edge lies between it and its variants."""
    if row.variant:
        return []
    found = list(map(describe_edge, _variant_edges(entry.rows, kind)))
    if kind == "appeared" and not found:
        found = [f"with {other.key[1]}" for other in entry.rows if other.failure_ranges]
    return list(dict.fromkeys(found))


def _variant_edges(rows: Sequence[TableRow], kind: str) -> list[Edge]:
    return [
        e for row in rows for e in row.edges if e.against_default and e.kind == kind and e.cause
    ]
