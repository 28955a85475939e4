"""Which changes of behaviour lie between two releases."""

from collections.abc import Iterator, Sequence

from tfrepro.console import count
from tfrepro.formats import Model
from tfrepro.record.risks import UpgradeRisk
from tfrepro.record.surveys.behaviour.change import Change, Overview, Period
from tfrepro.record.surveys.behaviour.outcomes import Kind

# The heading of each kind of change.
KINDS: dict[Kind, str] = {
    "values": "Other values, with no error",
    "mask": "Other masks",
    "shape": "Other shapes",
    "names": "Other names or keys",
    "default": "Other defaults",
    "dtype": "Other dtypes",
    "error": "Code that now raises",
}
_LONGEST_VALUE = 70


class ComparedBehaviour(Model):
    """A change whose script does one thing on the old release, and another on the new."""

    id: str
    kind: Kind
    subject: str
    # What the script does, and then a sentence that adds what changes.
    title: str
    summary: str
    # What it showed on each of the two releases, or its error.
    before: str
    after: str
    arrives_with: str
    # How many cases changed with it at that point.
    cases: int
    # Whether the script is a scenario, or a call with no special argument or input.
    is_everyday: bool


def between(overview: Overview, old: str, new: str) -> list[ComparedBehaviour]:
    """List the changes between two set-ups' keys, the most harmful first. Either may be older."""
    keys = [setup.key for setup in overview.setups]
    if old not in keys or new not in keys:
        return []
    first, last = sorted([keys.index(old), keys.index(new)])
    found: dict[tuple[str, str], ComparedBehaviour] = {}
    for change in overview.changes:
        before, after = change.period_on(old), change.period_on(new)
        if not before or not after or before.status != "runs" or before.number == after.number:
            continue
        if change.is_silent:
            applies = after.status == "runs" and first < keys.index(change.new.key) <= last
        else:
            applies = change.new.key in after.setups
        # A script that changes twice on the way is listed once.
        if applies and (change.case, change.aspect) not in found:
            found[change.case, change.aspect] = _compared(change, before, after)
    return list(found.values())


def summary(change: Change, before: str, after: str) -> str:
    """Say in a sentence what a change's script does differently."""
    if not change.is_silent:
        return f"{change.title}: now raises {after}"
    return f"{change.title}: {change.aspect} goes from {_shortened(before)} to {_shortened(after)}"


def risks(changes: Sequence[ComparedBehaviour]) -> Iterator[UpgradeRisk]:
    """Yield a risk for each everyday case whose values change, and one for all the new errors."""
    for change in changes:
        if change.kind == "values" and change.is_everyday:
            yield UpgradeRisk(
                severity="silent",
                kind="behaviour",
                subject=change.subject,
                summary=change.summary,
                link=f"behaviour/{change.id}.html",
            )
    if errors := sum(change.kind == "error" for change in changes):
        yield UpgradeRisk(
            severity="work",
            kind="behaviour",
            subject="Calls that now raise",
            summary=f"{count(errors, 'new error')} in code that ran before.",
            link="behaviour.html",
        )


def _compared(change: Change, before: Period, after: Period) -> ComparedBehaviour:
    return ComparedBehaviour(
        id=change.id,
        kind=change.kind,
        subject=change.subject,
        title=change.title,
        summary=summary(change, before.shown, after.shown),
        before=before.shown,
        after=after.shown,
        arrives_with=change.arrives_with,
        cases=change.cases,
        is_everyday=change.is_scenario or change.is_plain,
    )


def _shortened(shown: str) -> str:
    return shown if len(shown) <= _LONGEST_VALUE else f"{shown[:_LONGEST_VALUE]}…"
