"""The surveys' risks of each upgrade, for the head of the upgrade view."""

from itertools import product

from tfrepro.features.compare.text import MOST_OF_A_KIND, SEVERITIES
from tfrepro.record.record import Record
from tfrepro.record.risks import UpgradeRisk, worst_first
from tfrepro.site import surveys


def for_upgrade(record: Record, columns: list[str]) -> dict[str, object]:
    """List each risk once, and give each pair of releases the numbers of its risks, worst first."""
    shown = surveys.shown(record)
    numbers: dict[UpgradeRisk, int] = {}
    pairs = {}
    for old, new in product(columns, repeat=2):
        risks = worst_first(risk for each in shown for risk in each.changes(record, old, new).risks)
        pairs[f"{old} {new}"] = [numbers.setdefault(risk, len(numbers)) for risk in risks]
    return {
        "headings": SEVERITIES,
        "most": MOST_OF_A_KIND,
        "items": [dict(risk) for risk in numbers],
        "pairs": pairs,
    }
