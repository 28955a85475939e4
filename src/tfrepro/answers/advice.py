"""Each workaround, with where it has been seen to work."""

from dataclasses import dataclass

from tfrepro.results.table import Entry
from tfrepro.verdicts.judge import Verdict


@dataclass(frozen=True)
class Advice:
    """A workaround's advice, with the releases on which it does and does not help."""

    name: str
    text: str
    # Spans of releases that have the bug, such as `2.6–2.15`; empty where there are none.
    works_on: str
    fails_on: str

    @property
    def status(self) -> str:
        """Where the workaround helps, in words, such as `works on 2.6–2.15`."""
        if self.works_on and self.fails_on:
            return f"works on {self.works_on}; not on {self.fails_on}"
        if self.works_on:
            return f"works on {self.works_on}"
        return f"does not help on {self.fails_on}" if self.fails_on else "not yet verified"


def advice_for(*entries: Entry) -> list[Advice]:
    """List a repro's workarounds, working ones first, from the first device where it fails."""
    entry = next((e for e in entries if any(row.failure_ranges for row in e.rows)), entries[0])
    found = [_advice(entry, name, text) for name, text in entry.repro.workarounds.items()]
    return sorted(found, key=lambda advice: (not advice.works_on, bool(advice.fails_on)))


def _advice(entry: Entry, name: str, text: str) -> Advice:
    seen = [item for row in entry.rows for item in row.workaround_verdicts(name).items()]
    failed = {tf for tf, verdict in seen if verdict is not Verdict.PASS}
    worked = {tf for tf, _ in seen} - failed
    span = entry.rows[0].span
    return Advice(name, text or name, span(list(worked)), span(list(failed)))
