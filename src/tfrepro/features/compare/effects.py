"""What moving from one release to another does to each known failure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from tfrepro.features.compare.result import ComparedRow
from tfrepro.record.risks import Severity, UpgradeRisk
from tfrepro.verdicts.judge import Verdict

Effect = Literal["breaks", "heals", "stays", "differs", "unavailable", "unmeasured"]


@dataclass(frozen=True)
class RowOnRelease:
    """All that a comparison needs of one repro or variant on one release. The index keeps these."""

    repro: str
    variant: str | None
    name: str
    title: str
    # Whether a pass is only a clearer error, and no fix.
    passes_by_refusing: bool
    # None if there is no current observation.
    verdict: Verdict | None
    state: str
    detail: str
    reason: str
    failing_variants: tuple[str, ...]
    severity: Severity | None
    workaround: str | None
    python: str | None


def effect(old: Verdict | None, new: Verdict | None, *, refusal: bool = False) -> Effect | None:
    """Classify a change of verdict. Returns None if there is nothing to report.

    A verdict of None was not observed. With `refusal`, a pass is a clearer error and no fix.
    """
    if old is None or new is None:
        return "unmeasured"
    if new is Verdict.SKIP:
        return None if old is Verdict.SKIP else "unavailable"
    if new is Verdict.OTHER:
        return "differs" if old.is_conclusive else "unmeasured"
    if old is Verdict.OTHER:
        return "differs" if new.shows_bug else "unmeasured"
    if old is Verdict.SKIP:
        # The bug may be older than the means to show it, so the upgrade is not blamed.
        return "unmeasured" if new.shows_bug else None
    if not old.shows_bug:
        return "breaks" if new.shows_bug else None
    if new.shows_bug:
        return "stays"
    return "differs" if refusal else "heals"


def compare_rows(
    on_old: Sequence[RowOnRelease], on_new: Sequence[RowOnRelease], *, variants: bool
) -> tuple[dict[Effect, list[ComparedRow]], list[UpgradeRisk]]:
    """Group the rows by what the upgrade does to them, and list those that break as risks."""
    groups: dict[Effect, list[ComparedRow]] = {name: [] for name in get_args(Effect)}
    risks = []
    for old, new in zip(on_old, on_new, strict=True):
        found = effect(old.verdict, new.verdict, refusal=new.passes_by_refusing)
        if found is None or (new.variant and not variants):
            continue
        groups[found].append(_compared(old, new))
        if found == "breaks" and new.severity:
            risks.append(
                UpgradeRisk(
                    severity=new.severity, kind="repro", subject=new.name, summary=new.title
                )
            )
    return groups, risks


def _compared(old: RowOnRelease, new: RowOnRelease) -> ComparedRow:
    return ComparedRow(
        repro=new.repro,
        variant=new.variant,
        name=new.name,
        title=new.title,
        old=old.state,
        new=new.state,
        detail=new.detail,
        old_reason=old.reason,
        new_reason=new.reason,
        old_failing_variants=old.failing_variants,
        new_failing_variants=new.failing_variants,
        workaround=new.workaround,
        python=new.python,
    )
