"""A failure's present status, from its kind and from its verdicts."""

from typing import Literal

from tfrepro.record.table import Entry

Status = Literal["open", "fixed", "intended", "usage", "changed", "conflict", "unmeasured"]


def where_it_shows(*entries: Entry) -> Entry:
    """Choose among a repro's entries, one for each device, the first on which it has failed."""
    return next((entry for entry in entries if entry.has_failed), entries[0])


def status_of(*entries: Entry) -> Status:
    """Give a repro's status. Only a bug that is not fixed is `open`."""
    entry = where_it_shows(*entries)
    if not entry.has_failed:
        return "unmeasured"
    if entry.repro.kind == "conflict":
        return "conflict"
    if entry.is_over:
        return "fixed"
    upstream = entry.repro.settings.upstream
    if upstream == "unknown":
        return "changed"
    return "open" if upstream is None or upstream == "bug" else upstream
