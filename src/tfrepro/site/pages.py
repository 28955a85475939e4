"""Every file of the site, as text."""

import json
import uuid
from collections.abc import Callable
from importlib.resources import files
from itertools import pairwise

from jinja2 import Environment, PackageLoader, StrictUndefined

from tfrepro import versions
from tfrepro.features.compare import upgrade
from tfrepro.features.compare.text import EFFECTS
from tfrepro.formats import Device
from tfrepro.project.suite import Suite
from tfrepro.record import changes, installing
from tfrepro.record.record import Record
from tfrepro.record.surveys.models import words
from tfrepro.record.surveys.packages import words as in_words
from tfrepro.record.tables import table_platform
from tfrepro.record.text import ranges
from tfrepro.site import hurts, packages, script_data, text, views
from tfrepro.site.box import data as box
from tfrepro.site.export import SiteData, site_data
from tfrepro.site.surveys import Surveys
from tfrepro.site.views import Site

FEED_LENGTH = 200


def render_site(suite: Suite, url: str, notify: Callable[[str], None]) -> dict[str, str]:
    """Build each file's text, by path. Links are relative, except in the feed, which uses `url`."""
    devices: tuple[Device, ...] = ("cpu", "gpu")
    tables = {d: Record(suite).table(device=d) for d in devices}
    site = Site(table_platform(suite), suite.matrix.columns, tables)
    surveys = Surveys.of(suite, site.matrix_columns)
    return (
        _pages(site, surveys, url and f"{url.rstrip('/')}/")
        | _data(site, surveys)
        | box.files(site, surveys, notify)
        | surveys.names.files()
        | _static()
    )


def _pages(site: Site, surveys: Surveys, url: str) -> dict[str, str]:
    survey, names, models = surveys.packages, surveys.names, surveys.models
    templates = _templates(site, survey)
    templates.globals.update(names=names, models=models)

    def page(template: str, root: str = "", **values: object) -> str:
        return text.printable(templates.get_template(template).render(root=root, **values))

    known = {failure.repro.id: failure.repro for failure in site.failures}
    records = (record for table in site.tables.values() for record in table.records.values())
    events = [event for event in changes.events(records) if event.cell.repro in known]
    steps = [
        (old, new, upgrade.compare(site.tables["cpu"], old, new, variants=False))
        for old, new in pairwise(site.columns)
    ]
    pages = {
        "index.html": page("index.html"),
        "upgrade.html": page("upgrade.html", steps=steps, effects=EFFECTS),
        "changes.html": page("changes.html", events=events, repros=known),
        "feed.xml": page("feed.xml", events=events[:FEED_LENGTH], repros=known, url=url),
        "data.html": page("data.html"),
    }
    for failure in site.failures:
        pages[f"failures/{failure.repro.id}.html"] = page("failure.html", "../", failure=failure)
    for lock, environment in site.environments.items():
        path = f"environments/{_file_name(lock)}.html"
        pages[path] = page("environment.html", "../", lock=lock, environment=environment)
    if names.releases:
        pages["names.html"] = page("names.html")
    if survey.releases:
        pages["packages.html"] = page("packages.html")
    for tf, found in survey.releases.items():
        pages[packages.release_page(tf)] = page("release.html", "../", tf=tf, found=found)
    for package in survey.packages:
        pages[package.page] = page("package.html", "../", package=package)
    if models.grids:
        pages["models.html"] = page("models.html")
    for grid in models.grids:
        pages[grid.page] = page("route.html", "../", grid=grid)
    return pages


def _data(site: Site, surveys: Surveys) -> dict[str, str]:
    verdicts = script_data.for_upgrade(site) | {
        "survey": surveys.packages.for_upgrade(),
        "names": surveys.names.for_upgrade(),
        "models": surveys.models.for_upgrade(),
        "hurts": hurts.for_upgrade(surveys, site.columns),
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


def _templates(site: Site, survey: packages.Survey) -> Environment:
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
        paragraphs=text.paragraphs,
        python=text.python,
        minor=versions.minor,
        edge=ranges.describe_edge,
        file_name=_file_name,
        urn=lambda name: uuid.uuid5(uuid.NAMESPACE_URL, f"tfrepro:{text.printable(name)}").urn,
    )
    templates.tests["address"] = text.is_address
    templates.globals.update(
        site=site,
        survey=survey,
        words=in_words,
        loads=words,
        installing=installing,
        MARKS=packages.MARKS,
        release_page=packages.release_page,
        problem_anchor=packages.anchor,
        ranges=ranges,
        STATES=views.STATES,
        state=views.state,
        anchor=views.anchor,
        failing=views.failing,
        variant_settings=views.variant_settings,
        rerun_command=views.rerun_command,
    )
    return templates


def _file_name(lock: str) -> str:
    """Make a lock's hash safe as a file name, in case the record has been edited."""
    return "".join(filter(str.isalnum, lock))
