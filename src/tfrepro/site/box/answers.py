"""The answers of `diagnose`'s rules as the box shows them, each with a page of this site."""

from collections.abc import Iterable

from tfrepro.features.diagnose.rules import Answer, Fact
from tfrepro.record.surveys.api.public import usual_first
from tfrepro.record.surveys.packages.pages import anchor
from tfrepro.record.surveys.rewrites.offers import OfferedFix, in_words, page_of
from tfrepro.record.text.ranges import status
from tfrepro.site import text
from tfrepro.site.surveys import Surveys
from tfrepro.site.views import Failure


def of_failure(failure: Failure, surveys: Surveys) -> dict[str, object]:
    """Sum up a known failure."""
    repro = failure.repro
    workaround = repro.settings.no_workaround
    if failure.advice:
        workaround = f"{failure.advice[0].text} ({failure.advice[0].status})"
    return {
        "type": "failure",
        "title": repro.title,
        "tell": repro.settings.diagnose.tell,
        "status": status(failure.cpu, failure.gpu),
        "ranges": failure.ranges,
        "cause": "".join(text.paragraphs(repro.cause)[:1]),
        "workaround": workaround,
        "fixes": _linked(surveys.fixes_for(repro.id)),
    }


def of_survey(answer: Answer, surveys: Surveys) -> dict[str, object] | None:
    """Give a fact or a look-up for the box. Returns None if this site cannot show it."""
    if answer["type"] == "look-up" and answer["function"] == "names" and surveys.names.releases:
        meanings = sorted(answer["arguments"], key=lambda meaning: usual_first(meaning["name"]))
        return {"type": "look-up", "arguments": meanings}
    if answer["type"] != "fact" or (link := _link(answer, surveys)) is None:
        return None
    return {
        "type": "fact",
        "kind": answer["kind"],
        "subject": answer["subject"],
        "order": answer["order"],
        "lines": [answer["headline"], *answer["details"]],
        "link": link,
        "fixes": _linked(map(OfferedFix.model_validate, answer["fixes"])),
    }


def _linked(fixes: Iterable[OfferedFix]) -> list[tuple[str, str]]:
    """Give each fix's page and its sentences."""
    return [(page_of(fix.rule), in_words(fix)) for fix in fixes]


def _link(fact: Fact, surveys: Surveys) -> str | None:
    """Find the page of a fact's measurements. The fact of any other survey stands without one."""
    if fact["kind"] == "package":
        tf, attempt_name = fact["evidence"]
        for package in surveys.packages.packages:
            if package.sheet.probe == fact["subject"]:
                if tf not in package.across:
                    # The pages leave out the releases before the matrix.
                    return ""
                attempts = package.across[tf].sheet.attempts
                attempt = next(each for each in attempts if each.name == attempt_name)
                return f"{package.page}#{anchor(attempt)}"
        return None
    if fact["kind"] == "model":
        route, saved, tf = fact["evidence"]
        for grid in surveys.models.grids:
            if grid.route.name == route and (outcome := grid.rows.get(saved, {}).get(tf)):
                return f"{grid.page}#{outcome.anchor}"
        return None
    if fact["kind"] == "behaviour":
        shown = surveys.behaviour.by_id.get(fact["evidence"][0])
        return shown.page if shown else None
    if fact["kind"] == "rewrites":
        return page_of(fact["subject"]) if fact["subject"] in surveys.rules else None
    return ""
