"""The API survey in the index, from which a question reads only the rows that it needs."""

from tfrepro import versions
from tfrepro.project.suite import Suite
from tfrepro.record import layers
from tfrepro.record.index import Tables
from tfrepro.record.record import Record
from tfrepro.record.surveys.api.sheet import (
    ApiHeader,
    ApiSheet,
    ApiSheets,
    ProbeRecord,
    overlaid,
    without,
)

# The table that has each probe's headers. The others are named `PROBE TABLE`.
_HEADERS = "headers"


def probes_of(suite: Suite) -> dict[str, ProbeRecord]:
    """Open each probe's record, with the suite's releases laid over the bundled ones."""
    stored = Record(suite).index_of(ApiSheet.survey).tables("api survey", _build)
    probes = {}
    for probe, headers in stored[_HEADERS].items():
        prefix = f"{probe} "
        tables = {
            name.removeprefix(prefix): table
            for name, table in stored.items()
            if name.startswith(prefix)
        }
        sheets = tuple(map(ApiHeader.model_validate, headers))
        # The rows were checked when the index was built, and checking them would read them all.
        probes[probe] = ProbeRecord.model_construct(sheets=sheets, tables=tables)
    return probes


def _without_other_patches(bundled: ProbeRecord, own: ProbeRecord, suite: Suite) -> ProbeRecord:
    """Leave out the bundled patch of each minor for which a suite has surveyed its matrix's patch.

    Otherwise that minor would be listed twice once the bundled matrix moves to a later patch.
    """
    own_minors = {versions.minor(tf) for tf in own.columns if tf in suite.matrix.columns}
    for tf in bundled.columns:
        if versions.minor(tf) in own_minors and tf not in own.columns:
            bundled = without(bundled, tf)
    return bundled


def _build(suite: Suite) -> Tables:
    probes: dict[str, ProbeRecord] = {}
    for layer in layers.of(suite):
        for name, probe in ApiSheets(layer.results, ApiSheet).record().probes.items():
            below = _without_other_patches(probes.get(name, ProbeRecord()), probe, layer)
            probes[name] = overlaid(below, probe)
    headers = {
        name: [header.model_dump(mode="json") for header in probe.sheets]
        for name, probe in probes.items()
    }
    tables = {
        f"{name} {table}": rows
        for name, probe in probes.items()
        for table, rows in probe.tables.items()
    }
    return {_HEADERS: headers, **tables}
