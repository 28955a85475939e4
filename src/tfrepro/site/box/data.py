"""The files that the box loads when it is first used."""

from collections.abc import Callable
from dataclasses import asdict

from tfrepro.features.diagnose import cleaning, errors, installs, matching, patterns
from tfrepro.features.diagnose.findings import MAX_ERRORS
from tfrepro.features.diagnose.rules import rules_for
from tfrepro.record.text.ranges import STATUSES
from tfrepro.site import text
from tfrepro.site.box import loads, missing, pairings, topics
from tfrepro.site.box.cards import Cards
from tfrepro.site.box.regexes import for_script as regex
from tfrepro.site.script_data import as_script
from tfrepro.site.surveys import Surveys
from tfrepro.site.views import Failure, Site


def files(site: Site, surveys: Surveys, notify: Callable[[str], None]) -> dict[str, str]:
    """Build each file's text, by path. `notify` is told of each pattern that is left out."""
    found = topics.for_script(site, surveys.packages, surveys.models)
    return {
        "assets/known.js": as_script("KNOWN", _known(site, notify)),
        "assets/surveyed.js": as_script("SURVEYED", _surveyed(surveys)),
        "assets/topics.js": as_script("TOPICS", found),
    }


def _known(site: Site, notify: Callable[[str], None]) -> dict[str, object]:
    rules = rules_for((failure.repro for failure in site.failures), notify, patterns.for_browser)
    return {
        "steps": list(map(asdict, cleaning.STEPS)),
        "rules": list(map(asdict, rules)),
        "near": matching.NEAR,
        "traceback": asdict(matching.TRACEBACK),
        "raised": asdict(matching.RAISED),
        "ours": asdict(matching.OURS),
        "failures": {failure.repro.id: _summary(failure) for failure in site.failures},
    }


def _surveyed(surveys: Surveys) -> dict[str, object]:
    cards = Cards()
    return {
        "errors": {
            "error": regex(errors.ERROR),
            "frame": regex(errors.FRAME),
            "traceback": regex(errors.FIRST_OF_A_TRACEBACK),
            "skipped": regex(installs.NOT_FOUND),
            "reach": errors.REACH,
            "length": errors.MAX_LENGTH,
            "most": MAX_ERRORS,
        },
        "pairings": pairings.for_script(surveys.packages, cards),
        "loads": loads.for_script(surveys.loads, surveys.models, cards),
        "missing": missing.for_script(surveys.names.record),
        "cards": cards.for_script(),
    }


def _summary(failure: Failure) -> dict[str, object]:
    repro = failure.repro
    return {
        "title": repro.title,
        "tell": repro.settings.diagnose.tell,
        "status": STATUSES[failure.status],
        "ranges": failure.ranges,
        "cause": "".join(text.paragraphs(repro.cause)[:1]),
        "workaround": next((f"{a.text} ({a.status})" for a in failure.advice), None)
        or repro.settings.no_workaround,
    }
