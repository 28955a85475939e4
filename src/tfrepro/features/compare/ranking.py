"""Ordering an upgrade's changes by how many public projects each one hurts. Pure."""

from collections.abc import Collection, Iterator, Sequence
from typing import get_args

from tfrepro import versions
from tfrepro.features.compare.result import CommonChange, CompareResult
from tfrepro.features.compare.usage import Usage
from tfrepro.record.risks import Severity
from tfrepro.record.surveys.packages.changes import EFFECTS
from tfrepro.record.surveys.rewrites.fixes import Fix


def most_hurt_first(
    result: CompareResult, fixes: Sequence[Fix], usage: Usage
) -> list[CommonChange]:
    """Rank the changes. Among those that reach equally many projects, the worst comes first."""
    rules = list(_rules(result, fixes, usage))
    listed = {change.subject for change in rules}
    mended = {repro for fix in fixes if fix.rule in listed for repro in fix.repros}
    changes = [
        *rules,
        *_failures(result, mended, usage),
        *_packages(result, usage),
        *_names(result, usage),
    ]
    worst_first = get_args(Severity)
    return sorted(changes, key=lambda each: (-each.projects, worst_first.index(each.severity)))


def _rules(result: CompareResult, fixes: Sequence[Fix], usage: Usage) -> Iterator[CommonChange]:
    """Yield the rules that more code needs on the new release than on the old.

    That includes code which ran with wrong values and now stops, as `Adam(lr=...)` does in 2.16.
    """
    newly_needed = {each.subject for each in result.rewrites}
    is_upgrade = versions.order(result.old) < versions.order(result.new)
    for fix in fixes:
        if result.new not in fix.tf:
            continue
        is_silent = result.new in fix.silent_on
        is_new = fix.rule in newly_needed or (result.old in fix.silent_on and not is_silent)
        projects = usage.count(f"rule {fix.rule}", result.new, None if is_new else result.old)
        # A rule's title tells of an upgrade, so on the way back only a wholly new rule counts.
        if is_new or (is_upgrade and projects and result.old in fix.tf):
            yield CommonChange(
                kind="rule",
                subject=fix.rule,
                severity="silent" if is_silent else "work",
                summary=fix.title,
                fix=fix.advice,
                projects=projects,
            )


def _failures(
    result: CompareResult, mended: Collection[str], usage: Usage
) -> Iterator[CommonChange]:
    """Yield the new failures that no rule stands for."""
    workarounds = {row.name: row.workaround for row in result.breaks}
    for risk in result.hurts:
        if risk.kind == "repro" and risk.subject not in mended:
            yield CommonChange(
                kind="repro",
                subject=risk.subject,
                severity=risk.severity,
                summary=f"{risk.summary}.",
                fix=workarounds[risk.subject],
                projects=usage.count(f"repro {risk.subject}", result.new),
            )


def _packages(result: CompareResult, usage: Usage) -> Iterator[CommonChange]:
    """Yield the add-ons for which another version is not enough."""
    for each in result.packages:
        if each.effect in ("lost", "keras-2"):
            yield CommonChange(
                kind="package",
                subject=each.package,
                severity="blocked" if each.effect == "lost" else "work",
                summary=f"{each.package} {EFFECTS[each.effect]}.",
                fix=None if each.effect == "lost" else f"It {each.detail}.",
                projects=usage.count(f"package {each.package}", result.new),
            )


def _names(result: CompareResult, usage: Usage) -> Iterator[CommonChange]:
    """Yield the lost names and arguments that no rule mends, if a project uses them."""
    if result.api is None:
        return
    for subject in usage.subjects:
        kind, _, name = subject.partition(" ")
        if kind == "name" and (projects := usage.count(subject, result.new, result.old)):
            yield CommonChange(
                kind="name",
                subject=name,
                severity="work",
                summary=f"`{name}` is not in {result.new_label}.",
                fix=None,
                projects=projects,
            )
