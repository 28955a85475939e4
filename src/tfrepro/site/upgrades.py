"""The common upgrades, each of which has a page that says what `tfrepro compare` says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tfrepro import versions
from tfrepro.features.compare import story
from tfrepro.features.compare.function import compare_in
from tfrepro.features.compare.result import CommonChange, CompareResult
from tfrepro.features.compare.summary import MOST_CHANGES, next_command
from tfrepro.record.record import Record
from tfrepro.record.surveys.rewrites.offers import page_of
from tfrepro.site.edits import Change
from tfrepro.site.surveys import Surveys
from tfrepro.site.views import Site

_LAST_WITH_KERAS_2 = "2.15"


@dataclass(frozen=True)
class Breakage:
    """Something that an upgrade breaks, with its page if it has one, and its rule's edit."""

    change: CommonChange
    page: str | None
    edit: Sequence[Change]


@dataclass(frozen=True)
class Upgrade:
    """A move from one release to a later one."""

    old: str
    new: str
    result: CompareResult
    # What hurts the most projects, and all the rest.
    commonest: Sequence[Breakage]
    others: Sequence[Breakage]

    @property
    def page(self) -> str:
        """The path of its page."""
        return f"upgrades/{self.old}-to-{self.new}.html"

    @property
    def command(self) -> str:
        """The command that applies the comparison to one's own code."""
        return next_command(self.result)


def common_upgrades(
    record: Record, site: Site, surveys: Surveys, name_pages: Mapping[str, str]
) -> list[Upgrade]:
    """Compare the common pairs, unless the site has no rules by which to say what to write."""
    if not surveys.rules:
        return []
    pages = {("name", name): page for name, page in name_pages.items()}
    for rule_id in surveys.rules:
        pages["rule", rule_id] = page_of(rule_id)
    for failure in site.failures:
        pages["repro", failure.repro.id] = f"failures/{failure.repro.id}.html"
    for package in surveys.packages.packages:
        pages["package", package.sheet.probe] = package.page

    found = []
    for old, new in _common_pairs(site.matrix_columns):
        result = compare_in(record, old, new)
        if not result.is_recorded:
            continue
        broken = []
        for change in result.common:
            rule = surveys.rules.get(change.subject) if change.kind == "rule" else None
            page = pages.get((change.kind, change.subject))
            edit = rule.edit if rule and rule.edits_as_shown(new) else ()
            broken.append(Breakage(change, page, edit))
        commonest, others = broken[:MOST_CHANGES], broken[MOST_CHANGES:]
        found.append(Upgrade(versions.minor(old), versions.minor(new), result, commonest, others))
    return found


def _common_pairs(columns: Sequence[str]) -> list[tuple[str, str]]:
    """List each step, each move to the newest release, and each move from the last with Keras 2."""
    pairs = set(pairwise(columns))
    for place, old in enumerate(columns):
        for new in columns[place + 1 :]:
            if new == columns[-1] or versions.minor(old) == _LAST_WITH_KERAS_2:
                pairs.add((old, new))
    return sorted(pairs, key=lambda pair: (columns.index(pair[0]), columns.index(pair[1])))


def stories(site: Site, upgrades: Sequence[Upgrade]) -> dict[str, object]:
    """Give, by a pair of minor versions, the large events between them and the pair's page."""
    pages = {(upgrade.old, upgrade.new): upgrade.page for upgrade in upgrades}
    minors = [versions.minor(tf) for tf in site.columns]
    found: dict[str, object] = {}
    for old in minors:
        for new in minors:
            headlines = [event.headline for event in story.between(old, new)]
            found[f"{old} {new}"] = {"story": " ".join(headlines), "page": pages.get((old, new))}
    return found
