"""The surveys that a suite's site shows: those that the suite has run itself."""

from collections.abc import Mapping
from dataclasses import dataclass

from tfrepro.record.record import Record
from tfrepro.record.surveys.api.names import Names
from tfrepro.record.surveys.api.pages import NameFiles
from tfrepro.record.surveys.api.sheet import ApiSheet
from tfrepro.record.surveys.behaviour.change import Overview
from tfrepro.record.surveys.behaviour.pages import BehaviourPages
from tfrepro.record.surveys.behaviour.sheet import BehaviourSheet
from tfrepro.record.surveys.models.pages import ModelPages
from tfrepro.record.surveys.packages.pages import PackagePages
from tfrepro.record.surveys.registry import SURVEYS
from tfrepro.record.surveys.rewrites.facts import recorded_runs
from tfrepro.record.surveys.rewrites.fixes import all_fixes
from tfrepro.record.surveys.rewrites.offers import OfferedFix
from tfrepro.record.surveys.rewrites.sheet import RewriteSheet
from tfrepro.record.surveys.survey import Survey
from tfrepro.site.pairings import Release, releases_of
from tfrepro.site.rules import ShownRule


def shown(record: Record) -> list[Survey]:
    """List the surveys that have sheets in the suite's own `results/`."""
    return [survey for survey in SURVEYS if survey.files(record.suite.results).exist()]


@dataclass(frozen=True)
class Surveys:
    """What the box, the upgrade view and `data.json` take from the surveys, beyond their pages."""

    packages: PackagePages
    names: NameFiles
    models: ModelPages
    behaviour: BehaviourPages
    # The rewrite rules that have a page, by their ids.
    rules: Mapping[str, ShownRule]
    # What goes with each release. Those from before the matrix are here too, and have no page.
    releases: Mapping[str, Release]

    @classmethod
    def of(cls, record: Record) -> "Surveys":
        """Read the surveys. One that the site does not show is empty."""
        run = {survey.name for survey in shown(record)}
        names = NameFiles.of(record) if ApiSheet.survey in run else NameFiles(Names({}), [])
        behaviour = BehaviourPages(Overview())
        if BehaviourSheet.survey in run:
            behaviour = BehaviourPages.of(record)
        fixes = all_fixes(record) if RewriteSheet.survey in run else []
        runs = recorded_runs(record) if fixes else {}
        rules = {fix.rule: ShownRule(record, fix, runs) for fix in fixes}
        packages, models = PackagePages.of(record), ModelPages.of(record.suite)
        return cls(packages, names, models, behaviour, rules, releases_of(record, packages))

    def fixes_for(self, repro: str) -> list[OfferedFix]:
        """List the fixes for a row of the catalogue."""
        return [rule.fix.offer() for rule in self.rules.values() if repro in rule.fix.repros]
