"""What `tfrepro survey` prints."""

import itertools
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tfrepro.console import count
from tfrepro.features.survey.job import Filled
from tfrepro.formats import Model

log = logging.getLogger(__name__)


class ChangedVerdict(Model):
    """A verdict that contradicts the record."""

    subject: str
    before: str
    after: str


class ProbeResult(Model):
    """What one probe found on one release, or the fault that kept it from running."""

    survey: str
    probe: str
    tf: str
    verdicts: dict[str, str]
    changes: tuple[ChangedVerdict, ...]
    error: str | None


class SurveyResult(Model):
    """The result of `survey`."""

    results: tuple[ProbeResult, ...]


class Progress:
    """Logs one line for each sheet as it is filled."""

    def __init__(self) -> None:
        self._counts: dict[object, Iterator[int]] = defaultdict(lambda: itertools.count(1))

    def __call__(self, filled: Filled, total: int) -> None:
        """Log a sheet's verdicts, or why it has none."""
        task, outcome = filled.task, filled.error or _tally([filled])
        number = next(self._counts[task.kind])
        log.info("[%d/%d] %s  %s: %s", number, total, task.tf, task.probe.name, outcome)


def summary(filled: Sequence[Filled]) -> str:
    """List what contradicts the record and what could not be run, and count the verdicts."""
    if not filled:
        return "Nothing to run."
    lines = []
    for each in filled:
        subject = f"{each.task.tf}  {each.task.probe.name}"
        lines += [f"{subject} {name}: {old} → {new}" for name, (old, new) in each.changes.items()]
        lines += [f"{subject}: not run: {each.error}"] * bool(each.error)
    sheets = sum(each.sheet is not None for each in filled)
    lines.append(f"{sheets} of {count(len(filled), 'probe')} ran: {_tally(filled)}.")
    compared = sum(each.is_compared for each in filled)
    if compared and not any(each.changes for each in filled):
        new = f"; {sheets - compared} new" * (sheets > compared)
        lines.append(f"Nothing differs from the record{new}.")
    return "\n".join(lines)


def as_object(filled: Sequence[Filled]) -> SurveyResult:
    """Give the result for `--json`."""
    results = (
        ProbeResult(
            survey=each.task.survey,
            probe=each.task.probe.name,
            tf=each.task.tf,
            verdicts=each.sheet.verdicts() if each.sheet else {},
            changes=tuple(
                ChangedVerdict(subject=name, before=old, after=new)
                for name, (old, new) in each.changes.items()
            ),
            error=each.error,
        )
        for each in filled
    )
    return SurveyResult(results=tuple(results))


def _tally(filled: Iterable[Filled]) -> str:
    counts = Counter(v for each in filled if each.sheet for v in each.sheet.verdicts().values())
    return ", ".join(f"{n} {verdict}" for verdict, n in counts.most_common()) or "nothing tried"
