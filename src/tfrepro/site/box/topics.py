"""The pages that a few words can find: packages, formats, releases, failures and changes."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import quote

from tfrepro import versions
from tfrepro.project.probes import NICKNAMES
from tfrepro.record.surveys.behaviour.pages import ShownChange
from tfrepro.record.surveys.behaviour.upgrades import KINDS
from tfrepro.record.surveys.models.loaders import loader_of
from tfrepro.record.surveys.models.pages import Grid
from tfrepro.record.surveys.packages import words as in_words
from tfrepro.record.surveys.packages.pages import Package, PackagePages, release_page
from tfrepro.record.text.ranges import unlinked_status
from tfrepro.site.surveys import Surveys
from tfrepro.site.views import Failure, Site

# What people call a package or a route, besides its name.
_ALSO = {
    **NICKNAMES,
    "tf2onnx": "onnx",
    "h5": "hdf5",
    "h5-weights": "hdf5",
    "savedmodel": "saved_model.pb saved model",
    "savedmodel-in-keras": "saved_model.pb saved model",
    "checkpoint": "ckpt",
    "checkpoint-in-keras": "ckpt",
    "tflite": "tf.lite litert",
}


class Topic(NamedTuple):
    """A page, with the words that name it and those that it only mentions."""

    kind: Literal["package", "model", "release", "failure", "behaviour"]
    subject: str
    title: str
    link: str
    summary: str
    called: str
    mentions: str = ""


def for_script(site: Site, surveys: Surveys) -> list[dict[str, str]]:
    """List every topic, with its words as static/search.js compares them."""
    found = [
        *map(_package, surveys.packages.packages),
        *map(_format, surveys.models.grids),
        *_releases(surveys.packages),
        *map(_failure, site.failures),
        *map(_change, surveys.behaviour.changes),
    ]
    return [
        each._replace(called=_words(each.called), mentions=_words(each.mentions))._asdict()
        for each in found
    ]


def _package(package: Package) -> Topic:
    sheet, known = package.sheet, list(package.across)
    usable = [tf for tf in known if package.across[tf].usable]
    summary = "No version was seen to work."
    if usable:
        summary = (
            f"Some version works with TensorFlow {in_words.releases(usable, known)}."
            f" On {versions.minor(usable[-1])} it {in_words.working(package.across[usable[-1]])}."
        )
    called = f"{sheet.probe}\n{sheet.module}\n{_ALSO.get(sheet.probe, '')}"
    return Topic("package", sheet.probe, sheet.probe, package.page, summary, called)


def _format(grid: Grid) -> Topic:
    route = grid.route
    # `load_model` should find every format that it loads.
    code = loader_of(grid.outcomes[-1].crossing.format, route.loader).template
    calls = "\n".join(re.findall(r"(\w+)\([^()]*\{path\}", code))
    called = f"{route.title.partition(',')[0]}\n{_ALSO.get(route.name, '')}"
    return Topic("model", route.name, route.title, grid.page, grid.summary(), called, calls)


def _releases(survey: PackagePages) -> Iterator[Topic]:
    for tf in survey.releases:
        title = f"TensorFlow {versions.minor(tf)}"
        summary = "The Pythons and packages that go with it, and a set for pip."
        yield Topic("release", tf, title, release_page(tf), summary, f"{tf}\ntf {title}")


def _failure(failure: Failure) -> Topic:
    repro = failure.repro
    texts = [repro.cause, *repro.workarounds.values()]
    texts += re.findall(r"\.(\w+)\(", repro.source)
    texts += (w.example.detail for w in failure.wordings if w.verdict.shows_bug)
    status = unlinked_status(failure.cpu, failure.gpu)
    return Topic(
        "failure",
        repro.id,
        repro.title,
        f"failures/{quote(repro.id)}.html",
        f"{status.capitalize()}: {'. Also '.join(failure.ranges)}.",
        f"{repro.id}\n{repro.title}",
        "\n".join(dict.fromkeys(texts)),
    )


def _change(shown: ShownChange) -> Topic:
    change = shown.change
    # Without its module, or `keras` and `layers` would find nearly every change.
    called = dict.fromkeys(re.sub(r"^[\w.]*\.", "", name) for name in shown.names)
    summary = f"{KINDS[change.kind]}. Arrives with {change.arrives_with}."
    if not change.is_scenario:
        summary += " It was seen with the survey's arguments and input."
    if change.cases > 1:
        summary += f" It changes {change.cases} calls or scenarios."
    return Topic("behaviour", change.id, change.title, shown.page, summary, "\n".join(called))


def _words(text: str) -> str:
    return "".join(f" {word}" for word in re.findall(r"[a-z0-9]+", text.lower()))
