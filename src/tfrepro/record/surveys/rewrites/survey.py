"""The rewrites survey."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tfrepro.record.record import Record
from tfrepro.record.surveys.rewrites import fixes
from tfrepro.record.surveys.rewrites.offers import OfferedFix, in_words, page_of
from tfrepro.record.surveys.rewrites.sheet import SURVEY, RewriteSheet
from tfrepro.record.surveys.survey import ChangedSubject, Changes, Page, Survey

if TYPE_CHECKING:
    from tfrepro.record.surveys.measuring import Measurer

FIXES_SCRIPT = "assets/fixes.js"


class RewriteSurvey(Survey):
    """Where each rewrite rule is needed, and where it keeps the old values."""

    name = SURVEY
    title = "Rewrites"
    sheet = RewriteSheet

    def measurers(self) -> list["Measurer[Any]"]:
        """Run each rule's examples before and after its edit."""
        from tfrepro.record.surveys.rewrites.measuring import RewriteMeasurer

        return [RewriteMeasurer()]

    def changes(self, record: Record, old: str, new: str) -> Changes:
        """List the rules that were proved on the new release, and that the old does not need."""
        # With no results for the old release, every rule would seem to be new.
        if old not in self.releases(record):
            return Changes(())
        found = []
        for fix in fixes.all_fixes(record):
            if new in fix.tf and old not in fix.tf:
                after = "changes" if new in fix.silent_on else "fails"
                summary = f"{fix.title} {fix.advice}"
                found.append(
                    ChangedSubject(subject=fix.rule, summary=summary, before="runs", after=after)
                )
        return Changes(tuple(found))

    def pages(self, record: Record) -> Iterator[Page]:
        """Yield the list of the rules, and a page for each."""
        proved = fixes.all_fixes(record)
        yield Page(f"{self.name}.html", "rewrites.html", {"fixes": proved})
        for fix in proved:
            yield Page(page_of(fix.rule), "rewrite.html", {"fix": fix})

    def assets(self, record: Record) -> dict[str, str]:
        """Give the fixes by name, which the page of a name loads. Many names share a sentence."""
        numbers: dict[tuple[str, str], int] = {}
        names: dict[str, list[int]] = {}
        for name, rows in fixes.by_name(record).items():
            for offer in map(OfferedFix.model_validate, rows):
                number = numbers.setdefault((page_of(offer.rule), in_words(offer)), len(numbers))
                names.setdefault(name, []).append(number)
        data = {"offers": list(numbers), "names": names, "sameNames": fixes.SAME_NAMES}
        return {FIXES_SCRIPT: f"const FIXES = {json.dumps(data, separators=(',', ':'))};\n"}
