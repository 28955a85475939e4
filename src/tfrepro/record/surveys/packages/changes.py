"""What an upgrade asks of each surveyed package."""

import re
from typing import Literal, get_args

from packaging.version import Version

from tfrepro.formats import Model
from tfrepro.record.risks import Severity, UpgradeRisk
from tfrepro.record.surveys.packages import words
from tfrepro.record.surveys.packages.pairs import Measured, PackageRecord
from tfrepro.record.surveys.packages.sheet import TENSORFLOW

# The worst comes first.
PackageEffect = Literal["lost", "keras-2", "moves", "gained", "keeps"]
EFFECTS: dict[PackageEffect, str] = {
    "lost": "no longer works",
    "keras-2": "needs Keras 2",
    "moves": "needs another version",
    "gained": "starts to work",
    "keeps": "has a version for both",
}
_SEVERITIES: dict[PackageEffect, Severity] = {"lost": "blocked", "keras-2": "work", "moves": "work"}


class ComparedPackage(Model):
    """What an upgrade asks of one package, with the versions that work on each side."""

    package: str
    effect: PackageEffect
    old: tuple[str, ...]
    new: tuple[str, ...]
    detail: str


def compare_packages(record: PackageRecord, old: str, new: str) -> list[ComparedPackage]:
    """List the packages that were surveyed on both releases and work with one, the worst first."""
    if old not in record.releases or new not in record.releases:
        return []
    on_old, on_new = record.packages(old), record.packages(new)
    compared = []
    for name in sorted(on_old.keys() & on_new.keys() - {TENSORFLOW}):
        before, after = on_old[name], on_new[name]
        if before.usable or after.usable:
            compared.append(
                ComparedPackage(
                    package=name,
                    effect=_effect(before, after),
                    old=tuple(each.version for each in before.pairings if each.is_usable),
                    new=tuple(each.version for each in after.pairings if each.is_usable),
                    detail=words.working(after),
                )
            )
    return sorted(compared, key=lambda package: get_args(PackageEffect).index(package.effect))


def risks_of(packages: list[ComparedPackage]) -> list[UpgradeRisk]:
    """List the packages that stop a program until something is changed."""
    return [
        UpgradeRisk(
            severity=_SEVERITIES[each.effect],
            kind="package",
            subject=each.package,
            summary=f"It {EFFECTS[each.effect]} ({each.detail}).",
            link=package_page(each.package),
        )
        for each in packages
        if each.effect in _SEVERITIES
    ]


def package_page(package: str) -> str:
    """Give the path of a package's page on the site."""
    return f"packages/{re.sub(r'[^a-z0-9-]', '', package)}.html"


def _effect(old: Measured, new: Measured) -> PackageEffect:
    if not new.usable:
        return "lost"
    if not old.usable:
        return "gained"
    if old.usable[0].state == "works" and new.usable[0].state == "keras-2":
        return "keras-2"
    # Only a sample of a long range is tried, so ranges are compared and not single versions.
    for old_first, old_last in _best_ranges(old):
        for new_first, new_last in _best_ranges(new):
            if old_first <= new_last and new_first <= old_last:
                return "keeps"
    return "moves"


def _best_ranges(measured: Measured) -> list[tuple[Version, Version]]:
    """Give the ends of each run of versions that works as well as the best version does."""
    return [
        (Version(span.pairings[0].version), Version(span.pairings[-1].version))
        for span in measured.spans
        if span.state == measured.usable[0].state
    ]
