"""What the record lacks, for a catalogue that claims to be measured on every release."""

from collections.abc import Iterator

from tfrepro.answers.advice import advice_for
from tfrepro.results.table import Entry
from tfrepro.verdicts.judge import Verdict


def gaps(entry: Entry) -> Iterator[str]:
    """Yield what a repro's record lacks: a release, any failure, or a workaround that works."""
    repro = entry.repro
    needs_card = any(only.device == "gpu" for only in repro.settings.only)
    # The CUDA build is gigabytes a release, so such a row may be measured on only some.
    may_be_partial = needs_card or repro.settings.build == "cuda"
    for row in entry.rows:
        columns = set(row.matrix_columns)
        wanted = columns & row.cells.keys() if may_be_partial else columns
        if missing := wanted - row.verdicts.keys():
            command = f"tfrepro run {repro.id} --tf all"
            yield f"{row.name} is not recorded on {row.span(list(missing))}; run `{command}`"
            return
    if all(v is Verdict.SKIP for row in entry.rows for v in row.verdicts.values()) and needs_card:
        return
    if not any(row.failure_ranges for row in entry.rows):
        yield "fails on no release; mend it or drop it"
    elif repro.workarounds and not any(advice.works_on for advice in advice_for(entry)):
        yield "no workaround works on a release that has the bug"
