"""Every file of the site, as text."""

import json
import shlex
import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from itertools import chain, pairwise

from jinja2 import Environment, PackageLoader, StrictUndefined

from tfrepro import versions
from tfrepro.console import count
from tfrepro.features.compare.effects import Effect, effect
from tfrepro.features.compare.rows import outcome_of
from tfrepro.features.compare.text import EFFECTS
from tfrepro.formats import Device
from tfrepro.project.suite import Suite
from tfrepro.record import changes, installing, status
from tfrepro.record.record import Record
from tfrepro.record.surveys.behaviour.sentences import error_in_words
from tfrepro.record.surveys.models import words
from tfrepro.record.surveys.models.pages import in_a_square
from tfrepro.record.surveys.packages import pages as packages
from tfrepro.record.surveys.packages import words as in_words
from tfrepro.record.surveys.rewrites import offers
from tfrepro.record.surveys.rewrites.survey import FIXES_SCRIPT
from tfrepro.record.tables import table_platform
from tfrepro.record.text import ranges
from tfrepro.site import hurts, script_data, text, views
from tfrepro.site.box import data as box
from tfrepro.site.export import SiteData, site_data
from tfrepro.site.lost_names import LostName, lost_names
from tfrepro.site.remedies import remedy_for
from tfrepro.site.surveys import Surveys, shown
from tfrepro.site.upgrades import Upgrade, common_upgrades, stories
from tfrepro.site.views import Site

FEED_LENGTH = 200


@dataclass(frozen=True)
class Publication:
    """Where the site will be served, and what will be there with it."""

    # It ends in a slash, or is empty if it is not known.
    url: str
    has_manual: bool
    repository: str

    @property
    def install_command(self) -> str:
        """The command that installs tfrepro. With no repository, it is for a clone."""
        source = shlex.quote(f"git+{self.repository}") if self.repository else "."
        return f"python3 -m venv .venv && . .venv/bin/activate && pip install {source}"


def render_site(
    suite: Suite, publication: Publication, notify: Callable[[str], None]
) -> dict[str, str]:
    """Build each file's text, by path. Links are relative, except in the feed and the sitemap."""
    record = Record(suite)
    devices: tuple[Device, ...] = ("cpu", "gpu")
    tables = {device: record.table(device=device) for device in devices}
    site = Site(table_platform(suite), suite.matrix.columns, tables, suite.is_bundled)
    surveys = Surveys.of(record)
    # The box reads the files of the names even if there are none.
    built = {} if surveys.names.releases else surveys.names.files()
    # The page of a name reads the fixes even if there are none.
    built[FIXES_SCRIPT] = script_data.as_script("FIXES", {"names": {}, "sameNames": []})
    for survey in shown(record):
        built |= survey.assets(record)
    lost = lost_names(record, site, surveys)
    name_pages = {name.dotted: name.page for name in lost}
    upgrades = common_upgrades(record, site, surveys, name_pages)
    built |= _pages(record, site, surveys, lost, upgrades, publication)
    built |= _data(record, site, surveys)
    built["assets/upgrades.js"] = script_data.as_script("UPGRADES", stories(site, upgrades))
    built["assets/name-pages.js"] = script_data.as_script("NAME_PAGES", name_pages)
    built |= box.files(record, site, surveys, notify)
    return built | _static()


def _pages(
    record: Record,
    site: Site,
    surveys: Surveys,
    lost: list[LostName],
    upgrades: list[Upgrade],
    publication: Publication,
) -> dict[str, str]:
    survey_pages = {survey.title: list(survey.pages(record)) for survey in shown(record)}
    menu = {"index.html": "Failures"}
    menu |= {pages[0].path: title for title, pages in survey_pages.items() if pages}
    menu |= {"upgrade.html": "Upgrade", "changes.html": "Changes", "data.html": "Data"}
    if publication.has_manual:
        menu["manual/index.html"] = "Manual"
    templates = _templates(site, surveys)
    templates.globals.update(menu=menu, publication=publication, lost_names=lost)
    built = {}

    def add(path: str, template: str, **values: object) -> None:
        root = "../" * path.count("/")
        rendered = templates.get_template(template).render(root=root, path=path, **values)
        built[path] = text.printable(rendered)

    known = {failure.repro.id: failure.repro for failure in site.failures}
    releases = (each for table in site.tables.values() for each in table.records.values())
    events = [event for event in changes.events(releases) if event.cell.repro in known]
    add("index.html", "index.html")
    add("upgrade.html", "upgrade.html", steps=_steps(site), effects=EFFECTS, upgrades=upgrades)
    for upgrade in upgrades:
        add(upgrade.page, "common_upgrade.html", upgrade=upgrade)
    add("changes.html", "changes.html", events=events, repros=known)
    add("feed.xml", "feed.xml", events=events[:FEED_LENGTH], repros=known, url=publication.url)
    add("data.html", "data.html")
    for failure in site.failures:
        remedy = remedy_for(failure, surveys.rules.values())
        add(f"failures/{failure.repro.id}.html", "failure.html", failure=failure, remedy=remedy)
    for name in lost:
        add(name.page, "lost_name.html", name=name)
    for lock, environment in site.environments.items():
        path = f"environments/{_file_name(lock)}.html"
        add(path, "environment.html", lock=lock, environment=environment)
    for page in chain.from_iterable(survey_pages.values()):
        add(page.path, page.template, **page.values)
    # A sitemap's addresses must be absolute.
    if publication.url:
        listed = [path for path in built if path.endswith(".html")]
        listed = [path for path in listed if not path.startswith("environments/")]
        if publication.has_manual:
            listed.append("manual/index.html")
        add("sitemap.xml", "sitemap.xml", pages=listed, url=publication.url)
    return built


def _steps(site: Site) -> list[tuple[str, str, Counter[Effect | None]]]:
    """Count what each step from one release to the next does to the known failures."""
    steps = []
    for old, new in pairwise(site.columns):
        counts: Counter[Effect | None] = Counter()
        for entry in site.tables["cpu"].entries:
            verdicts, refusal = entry.rows[0].verdicts, bool(entry.repro.settings.refusal)
            before, after = outcome_of(verdicts.get(old)), outcome_of(verdicts.get(new))
            counts[effect(before, after, refusal=refusal)] += 1
        steps.append((old, new, counts))
    return steps


def _data(record: Record, site: Site, surveys: Surveys) -> dict[str, str]:
    verdicts = script_data.for_upgrade(site) | {
        "survey": surveys.packages.for_upgrade(),
        "names": surveys.names.for_upgrade(),
        "models": surveys.models.for_upgrade(),
        "hurts": hurts.for_upgrade(record, site.columns),
    }
    return {
        "data.json": json.dumps(site_data(site, surveys).model_dump(mode="json")) + "\n",
        "data.schema.json": json.dumps(SiteData.model_json_schema(), indent=1) + "\n",
        "assets/verdicts.js": script_data.as_script("VERDICTS", verdicts),
    }


def _static() -> dict[str, str]:
    folder = files("tfrepro.site") / "static"
    assets = (file for file in folder.iterdir() if file.name.endswith((".css", ".js", ".svg")))
    return {f"assets/{file.name}": file.read_text(encoding="utf-8") for file in assets}


def _templates(site: Site, surveys: Surveys) -> Environment:
    templates = Environment(
        loader=PackageLoader("tfrepro.site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        prose=text.prose,
        sentence=text.sentence,
        paragraphs=text.paragraphs,
        python=text.python,
        python_in_blocks=text.python_in_blocks,
        minor=versions.minor,
        error_in_words=error_in_words,
        edge=ranges.describe_edge,
        file_name=_file_name,
        urn=lambda name: uuid.uuid5(uuid.NAMESPACE_URL, f"tfrepro:{text.printable(name)}").urn,
    )
    templates.tests["address"] = text.is_address
    templates.globals.update(
        site=site,
        count=count,
        survey=surveys.packages,
        names=surveys.names,
        models=surveys.models,
        behaviour=surveys.behaviour,
        fixes_for=surveys.fixes_for,
        fix_in_words=offers.in_words,
        rule_page=offers.page_of,
        releases=surveys.releases,
        rules=surveys.rules,
        words=in_words,
        loads=words,
        installing=installing,
        MARKS=packages.MARKS,
        release_page=packages.release_page,
        problem_anchor=packages.anchor,
        ranges=ranges,
        statuses=status,
        STATES=views.STATES,
        state=views.state,
        load_words=in_a_square,
        anchor=views.anchor,
        failing=views.failing,
        variant_settings=views.variant_settings,
        rerun_command=views.rerun_command,
    )
    return templates


def _file_name(lock: str) -> str:
    """Make a lock's hash safe as a file name, in case the record has been edited."""
    return "".join(filter(str.isalnum, lock))
