"""Turning the check of behaviour into its part of the result."""

from collections.abc import Iterator
from functools import cache

from tfrepro import versions
from tfrepro.features.scan.behaviour.triggers import Trigger
from tfrepro.features.scan.findings import Scan
from tfrepro.features.scan.result import ScanChange, ScanLeftOut
from tfrepro.record.surveys.api import words
from tfrepro.record.surveys.api.names import Releases
from tfrepro.record.surveys.behaviour.sentences import sentence


def changes(scan: Scan) -> Iterator[ScanChange]:
    """Describe each place whose behaviour changes."""
    decode = cache(scan.names.release_set)

    @cache
    def message(trigger: Trigger, releases: Releases) -> str:
        difference = trigger.difference
        case = difference.case
        what = sentence(case.title, case.aspect, difference.before, difference.after)
        return f"{what} on {words.span(scan.names, releases)}."

    for place, trigger, releases in scan.behaviour.matches.warned:
        change = trigger.difference.change
        row = scan.behaviour.rows.of(trigger)
        yield ScanChange(
            file=str(place.path),
            line=place.line,
            cell=place.cell,
            name=_name_of(trigger),
            tf=decode(releases),
            message=message(trigger, releases),
            change=change.id,
            case=trigger.case_id,
            kind=change.kind,
            before=trigger.difference.before,
            after=trigger.difference.after,
            arrives_with=change.arrives_with,
            repro=row.repro if row else None,
            workaround=row.workaround if row else None,
        )


def left_out(scan: Scan) -> Iterator[ScanLeftOut]:
    """Describe each place that would be warned of, but for a check."""
    for (place, trigger, releases), guard in scan.behaviour.matches.left_out:
        where = (str(place.path), place.line, place.cell, _name_of(trigger))
        yield ScanLeftOut(*where, scan.names.release_set(releases), guard.reason, guard.line)


def not_checked(scan: Scan) -> str | None:
    """Say why behaviour was not compared on all that was asked for, if it was not."""
    check, names = scan.behaviour, scan.names
    if check.not_surveyed:
        releases = words.span_of(check.not_surveyed, names.releases)
        return f"the behaviour survey has no results for {releases}"
    if not check.start:
        if scan.start:
            return None
        return "name the release that the code runs on now, as in `--from 2.15`"
    if scan.on_keras_2 and names.bits([check.start, *check.compared]) & names.within(">=2.16"):
        return "the behaviour survey has not run tf-keras"
    return None


def notices(scan: Scan) -> Iterator[str]:
    """Yield what a reader must know of the check's limits."""
    if reason := not_checked(scan):
        extent = "fully checked" if scan.behaviour.start else "checked"
        yield f"Changes of behaviour were not {extent}: {reason}."
    if scan.behaviour.start and not scan.start:
        oldest = versions.minor(scan.behaviour.start)
        yield f"With no --from, behaviour is compared with that of {oldest}."


def _name_of(trigger: Trigger) -> str:
    return trigger.difference.case.uses[0]
