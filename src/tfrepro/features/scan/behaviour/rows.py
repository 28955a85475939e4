"""The catalogue's row for a change of behaviour, which has its workaround."""

from functools import cached_property
from typing import NamedTuple

from tfrepro.features.catalogue import function as catalogue
from tfrepro.features.scan.behaviour.triggers import Trigger
from tfrepro.record.record import Record
from tfrepro.record.surveys.behaviour import indexed


class Row(NamedTuple):
    """A repro, and its best workaround with the releases on which that was seen to work."""

    repro: str
    workaround: str | None


class Rows:
    """Looks rows up by the case that they name. It reads nothing until it is asked."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._rows: dict[Trigger, Row | None] = {}

    def of(self, trigger: Trigger) -> Row | None:
        """Find the row of a trigger's case, or else of another call with the same change."""
        if trigger not in self._rows:
            self._rows[trigger] = self._find(trigger)
        return self._rows[trigger]

    def _find(self, trigger: Trigger) -> Row | None:
        case_ids = [trigger.case_id]
        if trigger.difference.case.names:
            # The title of a generated call is its id.
            details = indexed.details(self._record, trigger.difference.change.id)
            case_ids += [case.title for case in details.cases]
        for case_id in case_ids:
            if repro := self._repros.get(case_id):
                (shown,) = catalogue.show(repro).repros
                return Row(repro, shown.workarounds[0] if shown.workarounds else None)
        return None

    @cached_property
    def _repros(self) -> dict[str, str]:
        found = {}
        for layer in self._record.layers:
            for listed in catalogue.listing(layer).repros:
                if listed.behaviour:
                    found[listed.behaviour] = listed.repro
        return found
