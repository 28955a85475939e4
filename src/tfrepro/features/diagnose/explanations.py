"""What the surveys say of an error in a log, in words."""

import re
from collections import defaultdict
from itertools import groupby
from typing import Literal, NamedTuple

from packaging.version import Version

from tfrepro import versions
from tfrepro.features.diagnose import load_words
from tfrepro.features.diagnose.conflicts import ConflictFact
from tfrepro.features.diagnose.custom import UnknownObject
from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.features.diagnose.facts import AnyHint, Fact
from tfrepro.features.diagnose.installs import InstallFact
from tfrepro.features.diagnose.loads import LoadFact
from tfrepro.features.diagnose.matching import QUOTE_LENGTH
from tfrepro.features.diagnose.missing import NameFact
from tfrepro.features.diagnose.pairings import PairingFact, Sighting
from tfrepro.record import installing
from tfrepro.record.surveys.api import words as names
from tfrepro.record.surveys.api.names import ROOTS
from tfrepro.record.surveys.models import words
from tfrepro.record.surveys.packages import words as packages

_PRIVATE = re.compile(r"\.(python|src)\.|\._")
_MACHINES = {
    "linux-x86_64": "Linux",
    "linux-aarch64": "Linux on Arm",
    "macos-aarch64": "Apple silicon",
    "macos-x86_64": "Intel Macs",
    "windows-x86_64": "Windows",
}


class Told(NamedTuple):
    """A fact's kind and subject, its gist, and the lines that give the versions."""

    kind: Literal["api", "package", "model"]
    subject: str
    headline: str
    lines: list[str]

    @property
    def summary(self) -> str:
        """All of it as one text."""
        return "\n".join([self.headline, *self.lines])


def quote(error: LoggedError) -> str:
    """Give an error on one line, cut short."""
    text = " ".join(error.text.split())
    return text if len(text) <= QUOTE_LENGTH else f"{text[:QUOTE_LENGTH]} ..."


def tell(fact: Fact) -> Told:
    """Put a fact into words."""
    if isinstance(fact, NameFact):
        return _of_name(fact)
    if isinstance(fact, LoadFact):
        return Told("model", fact.subject, load_words.headline(fact), load_words.details(fact))
    if isinstance(fact, ConflictFact):
        return _of_conflict(fact)
    return _of_install(fact) if isinstance(fact, InstallFact) else _of_pairing(fact)


def hint(found: AnyHint, tf: str | None) -> str:
    """Put into words a cause that is no matter of versions. `tf` is the log's release."""
    if isinstance(found, LoadFact):
        return load_words.hint(found)
    if isinstance(found, UnknownObject):
        return _of_unknown(found)
    answer, known = found.answer, found.names
    name, root = answer.availability.name, answer.availability.dotted.partition(".")[0]
    where = f"`print({root}.__file__)` shows which one Python loads."
    if found.cause == "unknown" and answer.attribute_only:
        return (
            f"`{name}` cannot be imported by that path. Write `import {root}`, and then `{name}`."
        )
    causes = {
        "unknown": f"No release that was measured has `{name}`.",
        "not-installed": f"{root} is not installed for the Python that ran this."
        f" {installing.missing_package(root, tf)}",
        "not-imported": f"`{name}` is a module that has to be imported: add `import {name}`.",
        "shadowed": f"A file or folder of your own called {root} seems to hide the real package, or"
        f" {root} failed halfway through its import. {where}",
        "broken": f"Every release that could give this error has `{name}`, so the installation is"
        f" broken, mixed or hidden by a file called {root}.py. {where} Otherwise install it again"
        f" in a new environment. Releases before {versions.minor(known.releases[0])} were not"
        " measured.",
    }
    more = names.details(known, answer) if found.cause == "unknown" else ()
    return " ".join([causes[found.cause], *more])


def _of_unknown(found: UnknownObject) -> str:
    if found.is_built_in:
        return (
            f"Some releases of Keras have a `{found.name}` of their own. Unless yours is a"
            f" namesake, another Keras may have saved the file: {words.CHECK}"
        )
    return (
        f"No Keras that was measured has `{found.name}`, so it is custom code or a misspelling."
        " Import the code that defines it, and give it to the loader:"
        f" `load_model(path, custom_objects={{'{found.name}': {found.name}}})`."
    )


def _of_name(fact: NameFact) -> Told:
    lines = list(names.details(fact.names, fact.answer))
    if fact.asked_by in ROOTS:
        lines.append(f"{fact.asked_by} itself asked for it, so its installation may be mixed.")
    elif fact.asked_by:
        lines.append(
            f"{fact.asked_by} asked for it, and not your code: it needs another version of itself,"
            " or a release that has the name."
        )
    elif not fact.error.frames and "__internal__" in fact.subject:
        lines.append(
            "`__internal__` is there for Keras and other add-ons, so one of them probably does not"
            " match this TensorFlow. `tfrepro stack` gives the versions that go together."
        )
    elif not fact.error.frames and _PRIVATE.search(fact.subject):
        lines.append(
            "The name is private, so a package written for another release may have asked for it."
            " The whole traceback would show which."
        )
    availability = fact.answer.availability
    if fact.error.type and not availability.absent:
        lines.append(
            "Yours is an error, where the survey saw only a warning. It tried one value, with each"
            " release's own Keras; another value or Keras may be refused."
        )
    if fact.may_lack_more:
        lines.append(
            "Where it is back, it may hold other things. Give `tfrepro api` the whole import line."
        )
    if not fact.is_confirmed:
        lines.append("Nothing here names TensorFlow or Keras; this holds only if it is theirs.")
    return Told("api", fact.subject, names.headline(fact.names, availability), lines)


def _of_pairing(fact: PairingFact) -> Told:
    known, name = list(fact.across), fact.package
    by_release: dict[str, list[Sighting]] = defaultdict(list)
    for sighting in fact.sightings:
        by_release[sighting.measured.sheet.tf].append(sighting)
    by_text = defaultdict(list)
    for tf, sightings in by_release.items():
        by_text[f"seen with {_versions(sightings)}; {packages.working(fact.across[tf])}"].append(tf)
    lines = [f"TensorFlow {packages.releases(tfs, known)}: {text}" for text, tfs in by_text.items()]

    usable = [tf for tf, measured in fact.across.items() if measured.usable]
    if set(by_release) - set(usable):
        where = (
            f"with TensorFlow {packages.releases(usable, known)}" if usable else "with no release"
        )
        lines.append(f"Some version of {name} works {where}.")
    if example := next((tf for tf in reversed(by_release) if tf in usable), usable and usable[-1]):
        lines.append(f"For a whole set: `tfrepro stack {versions.minor(example)} --with {name}`")
    if any(map(installing.mentions_tf_keras, [name, *lines])):
        lines.append(installing.tf_keras())
    if not fact.is_confirmed:
        lines.append(
            f"Nothing here names {name}; the whole traceback would show if it is involved."
        )
    is_harmless = all(sighting.attempt.verdict == "pass" for sighting in fact.sightings)
    pair = f"some versions of {name} beside TensorFlow {packages.releases(by_release, known)}"
    harmless = ", which print it and go on to work" * is_harmless
    return Told("package", name, f"This error was seen with {pair}{harmless}.", lines)


def _versions(sightings: list[Sighting]) -> str:
    attempts = [sighting.attempt for sighting in sightings]
    listed = ", ".join(sorted({attempt.version for attempt in attempts}, key=Version))
    passed = {
        a.version
        for a in sightings[0].measured.sheet.attempts
        if a.verdict == "pass" and a.wheel == "tensorflow"
    }
    only_small = all(a.wheel == "tensorflow-cpu" and a.version in passed for a in attempts)
    return (
        f"{listed} beside tensorflow-cpu, and not beside the tensorflow wheel"
        if only_small
        else listed
    )


def _of_conflict(fact: ConflictFact) -> Told:
    name, tf = fact.package, versions.minor(fact.measured.sheet.tf)
    lines = [
        f"pip says: {fact.complaint}",
        f"{name} with TensorFlow {fact.measured.sheet.tf}: {packages.working(fact.measured)}",
        f"For a whole set: `tfrepro stack {tf} --with {name}`",
    ]
    return Told("package", name, f"pip reports a conflict over {name} and TensorFlow {tf}.", lines)


def _of_install(fact: InstallFact) -> Told:
    name, newest = fact.package, list(fact.wheels)[-1]
    if not fact.allowed:
        headline = f"No release with a wheel matches {fact.wanted}."
        lines = [f"As of {fact.date}, {name} has them from {next(iter(fact.wheels))} to {newest}."]
        return Told("package", name, headline, lines)
    headline = f"pip found no wheel of {fact.wanted} for your Python and machine."
    ends = (
        [newest] if newest in fact.allowed else dict.fromkeys((fact.allowed[0], fact.allowed[-1]))
    )
    lines = [f"{name} {version} is for 64-bit {_machines(fact, version)}." for version in ends]
    if fact.pythons:
        yours = " or ".join(fact.pythons)
        lines.append(
            f"The versions that pip offers, from {fact.offered[0]}, are those for Python {yours}."
        )
    elif fact.allowed[-1] == newest:
        lines += _first_releases(fact)
    lines.append("Use one of those Pythons, or a release that has a wheel for yours.")
    if fact.has_own_index and not fact.offered:
        lines.append("If yours is among them, the index that pip names may not carry the package.")
    return Told("package", name, headline, lines)


def _machines(fact: InstallFact, version: str) -> str:
    by_pythons = defaultdict(list)
    for platform, pythons in fact.wheels[version].items():
        by_pythons[packages.pythons(pythons)].append(_MACHINES.get(platform, platform))
    found = (f"Python {pythons} on {', '.join(names)}" for pythons, names in by_pythons.items())
    return "; ".join(found) or "Python 2 only"


def _first_releases(fact: InstallFact) -> list[str]:
    """Say which releases each recent Python has on Linux."""
    linux = {version: by.get("linux-x86_64", ()) for version, by in fact.wheels.items()}
    recent = sorted({python for pythons in linux.values() for python in pythons}, key=Version)[-7:]
    found = []
    for python in recent:
        minors = [m for m, _ in groupby(versions.minor(v) for v in linux if python in linux[v])]
        found.append(f"{python} has {packages.between(minors[0], minors[-1])}")
    return [f"On Linux, Python {'; '.join(found)}."] if found else []
