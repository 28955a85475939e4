"""Build the data for the pages' scripts. Rules are decided here; the browser only applies them."""

import json

from tfrepro.features.compare import rows
from tfrepro.features.compare.effects import Effect, effect
from tfrepro.features.compare.text import EFFECTS
from tfrepro.record import installing
from tfrepro.record.table import Entry, TableRow
from tfrepro.site.views import STATES, Site, state
from tfrepro.verdicts.judge import Verdict


def as_script(name: str, data: object) -> str:
    """Write `data` as a JavaScript constant, since a page opened from a file cannot fetch JSON."""
    return f"const {name} = {json.dumps(data, separators=(',', ':'))};\n"


def for_upgrade(site: Site) -> dict[str, object]:
    """Return what the upgrade page needs to compare any two releases."""
    outcomes = {
        name: None if name in ("none", "stale") else rows.outcome_of(Verdict(name))
        for name in STATES
    }

    def effects(refusal: bool) -> dict[str, dict[str, Effect | None]]:
        return {
            old: {n: effect(outcomes[old], outcomes[n], refusal=refusal) for n in STATES}
            for old in STATES
        }

    return {
        "columns": site.columns,
        "states": STATES,
        "headings": EFFECTS,
        "effects": effects(refusal=False),
        "refusals": effects(refusal=True),
        "rows": {
            device: [_row(site, entry, row) for entry in table.entries for row in entry.rows]
            for device, table in site.tables.items()
        },
    }


def _row(site: Site, entry: Entry, row: TableRow) -> dict[str, object]:
    explained = (Verdict.OTHER, Verdict.SKIP)
    return {
        "repro": row.repro.id,
        "variant": row.key[1],
        "name": row.name,
        "title": row.repro.title,
        "severities": [rows.severity_of(row, tf) for tf in site.columns],
        "states": [str(rows.observed(row, tf) or state(row, tf)) for tf in site.columns],
        "refusal": row.repro.settings.refusal,
        "still": {tf: v for tf in site.columns if (v := rows.failing_variants(entry, row, tf))},
        "details": {tf: row.cells[tf].detail for tf, v in row.verdicts.items() if v in explained},
        "workarounds": [
            {
                "text": installing.completed(advice or name),
                "works": [t for t, v in row.workaround_verdicts(name).items() if v is Verdict.PASS],
            }
            for name, advice in entry.repro.workarounds.items()
        ],
    }
