"""What moving from one release to another does to each known failure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from tfrepro.features.compare.result import ComparedRow
from tfrepro.record.risks import Severity, UpgradeRisk

Effect = Literal["breaks", "heals", "stays", "differs", "unavailable", "unmeasured"]
# A verdict, as far as a comparison tells them apart. None was not observed.
Outcome = Literal["passes", "fails", "other", "skip"] | None


@dataclass(frozen=True)
class RowOnRelease:
    """All that a comparison needs of one repro or variant on one release. The index keeps these."""

    repro: str
    variant: str | None
    name: str
    title: str
    # Whether a pass is only a clearer error, and no fix.
    passes_by_refusing: bool
    outcome: Outcome
    state: str
    detail: str
    reason: str
    failing_variants: tuple[str, ...]
    severity: Severity | None
    workaround: str | None
    python: str | None


def effect(old: Outcome, new: Outcome, *, refusal: bool = False) -> Effect | None:
    """Classify a change of outcome. Returns None if there is nothing to report.

    With `refusal`, a pass is only a clearer error, and no fix.
    """
    if old is None or new is None:
        return "unmeasured"
    if new == "skip":
        return None if old == "skip" else "unavailable"
    if new == "other":
        return "differs" if old in ("passes", "fails") else "unmeasured"
    if old == "other":
        return "differs" if new == "fails" else "unmeasured"
    if old == "skip":
        # The bug may be older than the means to show it, so the upgrade is not blamed.
        return "unmeasured" if new == "fails" else None
    if old == "passes":
        return "breaks" if new == "fails" else None
    if new == "fails":
        return "stays"
    return "differs" if refusal else "heals"


def compare_rows(
    on_old: Sequence[RowOnRelease], on_new: Sequence[RowOnRelease], *, variants: bool
) -> tuple[dict[Effect, list[ComparedRow]], list[UpgradeRisk]]:
    """Group the rows by what the upgrade does to them, and list those that break as risks."""
    groups: dict[Effect, list[ComparedRow]] = {name: [] for name in get_args(Effect)}
    risks = []
    for old, new in zip(on_old, on_new, strict=True):
        found = effect(old.outcome, new.outcome, refusal=new.passes_by_refusing)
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
