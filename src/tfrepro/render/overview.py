"""One failure in a few words, across its variants and both devices."""

from tfrepro.results.table import Entry, TableRow, describe_edge


def ranges_seen(cpu: Entry, gpu: Entry) -> list[str]:
    """A line for each row that has been seen to fail, such as `fails on 2.9; fixed in 2.10`."""
    lines = []
    for entry, device in ((cpu, ""), (gpu, " on a GPU")):
        for row in entry.rows:
            if failing := [tf for tf, verdict in row.verdicts.items() if verdict.shows_bug]:
                variant = f" with {row.variant.name}" if row.variant else ""
                lines.append(f"fails on {row.span(failing)}{variant}{device}; {_fix(row)}")
    if not lines and any(row.stale for row in (*cpu.rows, *gpu.rows)):
        return ["unknown: the script or its lock has changed since it was recorded"]
    return lines or ["not seen to fail in any recorded run"]


def measured(cpu: Entry, gpu: Entry) -> Entry:
    """The one to take advice from: a workaround is verified only where the bug shows."""
    return next(
        (entry for entry in (cpu, gpu) if any(row.failure_ranges for row in entry.rows)), cpu
    )


def _fix(row: TableRow) -> str:
    # What cures a variant may be a release of the package that it holds back.
    cures = [e for e in row.edges if e.against_default and e.kind == "fixed" and e.cause]
    fixed = "; ".join(list(map(describe_edge, cures)) or row.fixed)
    if fixed.startswith("not fixed"):
        return fixed
    return f"fixed {fixed}" if fixed.startswith("after") else f"fixed in {fixed}"
