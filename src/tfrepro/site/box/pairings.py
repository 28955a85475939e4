"""What static/pairings.js reads to answer a question such as "which numpy for tensorflow 2.15"."""

import re
from dataclasses import asdict

from tfrepro import versions
from tfrepro.features.stack.machines import NAMES
from tfrepro.project.probes import NICKNAMES
from tfrepro.record.surveys.packages import words
from tfrepro.record.surveys.packages.pages import release_page
from tfrepro.record.surveys.packages.sheet import TENSORFLOW, PackageSheet
from tfrepro.site.pairings import PairingAnswer, Release
from tfrepro.site.surveys import Surveys

# The subjects that are not packages: each one's title, and what people call it.
_OTHER_SUBJECTS = {
    "python": ("Python", ["python", "py"]),
    "cuda": ("CUDA", ["cuda", "cuda toolkit", "cudatoolkit", "gpu"]),
    "cudnn": ("cuDNN", ["cudnn"]),
}
# What a version did, as the end of a sentence.
_STATES = words.STATES | {"other": "gave no verdict"}


def for_script(surveys: Surveys) -> dict[str, object]:
    """Give the subjects by what people call them, and every answer by release and subject."""
    titles = {subject: title for subject, (title, _) in _OTHER_SUBJECTS.items()}
    called = {name: subject for subject, (_, names) in _OTHER_SUBJECTS.items() for name in names}
    releases = []
    for tf, release in surveys.releases.items():
        for package, measured in release.packages.items():
            if package != TENSORFLOW:
                titles[package] = measured.sheet.title
                called.update(dict.fromkeys(_names_of(measured.sheet), package))
        # The pages leave out the releases before the matrix.
        page = release_page(tf) if tf in surveys.packages.releases else ""
        about = {"tf": tf, "minor": versions.minor(tf), "page": page}
        answers = {"summary": asdict(release.summary()), "with": _answers(release)}
        machines = {"ranOn": release.sheet.python, "wheels": _wheels(release)}
        releases.append(about | answers | machines)
    return {"titles": titles, "called": called, "platforms": NAMES, "releases": releases}


def _wheels(release: Release) -> dict[str, object]:
    found: dict[str, object] = {}
    for platform, pythons in release.pythons_by_platform.items():
        found[platform] = {"pythons": list(pythons), "sentence": release.wheels_on(platform)}
    return found


def _names_of(sheet: PackageSheet) -> list[str]:
    """List what a package is called, in lower case and with spaces between the words."""
    names = [sheet.probe, sheet.title, sheet.module, NICKNAMES.get(sheet.probe, sheet.probe)]
    if sheet.probe.startswith("tensorflow-"):
        rest = sheet.probe.removeprefix("tensorflow-")
        names += [rest, f"tf {rest}", f"tf{rest}"]
    return [re.sub(r"[-_.]", " ", name.lower()) for name in names]


def _answers(release: Release) -> dict[str, object]:
    found = {
        "python": _answer(release.python(), dict.fromkeys(release.pythons, ("has wheels", True)))
    }
    cuda = release.sheet.cuda
    for subject, version in (("cuda", cuda and cuda.cuda), ("cudnn", cuda and cuda.cudnn)):
        built_for = {version: ("is what it was built for", True)} if version else {}
        found[subject] = _answer(release.cuda(), built_for)
    for package, measured in release.packages.items():
        if package != TENSORFLOW:
            tried = {p.version: (_STATES[p.state], p.is_usable) for p in measured.pairings}
            found[package] = _answer(release.package(package), tried)
    return found


def _answer(answer: PairingAnswer, known: dict[str, tuple[str, bool]]) -> object:
    """`known` has each version of the subject, with its state in words and whether it is usable."""
    return asdict(answer) | {"versions": [[version, *state] for version, state in known.items()]}
