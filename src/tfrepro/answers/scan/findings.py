"""The answer to `tfrepro scan`."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tfrepro import versions
from tfrepro.answers.names.answer import Answer, explain
from tfrepro.answers.names.replacements import Replacer
from tfrepro.answers.names.standing import Standing
from tfrepro.answers.scan.judging import Judge
from tfrepro.answers.scan.project import Project
from tfrepro.answers.scan.values import Use
from tfrepro.errors import InputError
from tfrepro.project.matrix.selection import expand, only_one
from tfrepro.project.sources import Source, read_sources
from tfrepro.project.suite import Suite
from tfrepro.results.surveys.names import Names, Releases, union

SWITCH = "TF_USE_LEGACY_KERAS"
_SETS_SWITCH = re.compile(rf"""^[^#\n]*{SWITCH}['"]?(\] *=|[,:= ]) *['"]?(1|[Tt]rue)\b""", re.M)


@dataclass(frozen=True)
class Finding:
    """A place that uses what some of the releases lack, or warn of."""

    path: Path
    cell: int | None
    line: int
    releases: Releases
    answer: Answer


@dataclass
class Scan:
    """All that a scan found."""

    names: Names
    targets: Releases
    start: Releases
    files: int
    skipped: list[str]
    # The files that are read with tf.keras as Keras 2.
    on_keras_2: list[Path]
    # Asked for, and the surveyed release of the same minor that stands for each.
    stand_ins: dict[str, str]
    findings: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    uses: int = 0
    guarded: int = 0
    not_measured: set[str] = field(default_factory=set)

    @property
    def clear(self) -> Releases:
        """The releases asked for on which there is no finding."""
        return self.targets & ~union(finding.releases for finding in self.findings)


def scan(suite: Suite, paths: Sequence[Path], tf: str, start: str | None) -> Scan:
    """Find what some releases lack. With a `start`, only what that release has."""
    names = Names.of(suite)
    asked = expand(suite.matrix, tf)
    before = [only_one(suite.matrix, start)] if start else []
    surveyed = {each: _surveyed(names, each) for each in (*asked, *before)}
    sources = read_sources(paths)
    problems = [problem for source in sources for problem in source.problems]
    if problems and not any(source.trees for source in sources):
        raise InputError(f"nothing could be read: {problems[0]}", "scan reads Python 3")
    project = Project(sources)
    too_deep = (f"{path}:{line}: nested too deeply to follow" for path, line in project.too_deep)
    found = Scan(
        names,
        targets=names.bits(map(surveyed.__getitem__, asked)),
        start=names.bits(map(surveyed.__getitem__, before)),
        files=sum(bool(source.trees) for source in sources),
        skipped=[*problems, *too_deep],
        on_keras_2=_on_keras_2(sources, project),
        stand_ins={each: other for each, other in surveyed.items() if each != other},
    )
    _add_findings(found, [source.path for source in sources], project)
    return found


def _add_findings(found: Scan, paths: Sequence[Path], project: Project) -> None:
    replacer = Replacer(found.names)
    answers: dict[tuple[str, Releases], Answer] = {}

    def add(to: list[Finding], path: Path, use: Use, line: int, s: Standing, on: Releases) -> None:
        if (s.name, on) not in answers:
            answers[s.name, on] = explain(replacer, s, on)
        to.append(Finding(path, use.cell, line, on, answers[s.name, on]))

    for path, use, line, standing in _judged(found, paths, project):
        lacking = standing.absent & found.targets * (not standing.absent & found.start)
        # A new wording may mean a new effect: `lr` warns on 2.10, and is ignored from 2.11 on.
        as_before = union(on for on in standing.messages.values() if on & found.start)
        warned = standing.warned & found.targets & ~as_before
        found.uses += 1
        if use.is_guarded:
            found.guarded += bool(lacking)
            continue
        if lacking:
            add(found.findings, path, use, line, standing, lacking)
        if warned:
            add(found.warnings, path, use, line, standing, warned)
        if found.targets & ~standing.present & ~standing.absent & ~standing.out_of_reach:
            found.not_measured.add(standing.name)


def _judged(
    found: Scan, paths: Sequence[Path], project: Project
) -> Iterator[tuple[Path, Use, int, Standing]]:
    @cache
    def judge(on_keras_2: bool) -> Judge:
        return Judge(found.names, project.patched, project.assigned, on_keras_2=on_keras_2)

    switched = set(found.on_keras_2)
    for path in paths:
        judged = {
            (use.cell or 0, line, standing.name, use.is_guarded): (use, line, standing)
            for use in project.uses[path]
            for line, standing in judge(path in switched).judge(use)
        }
        yield from ((path, *judged[place]) for place in sorted(judged))


def _on_keras_2(sources: Sequence[Source], project: Project) -> list[Path]:
    """List the files that set the switch, and those that run with them."""
    if os.environ.get(SWITCH, "").lower() in ("1", "true"):
        return [source.path for source in sources]
    setting = (s for s in sources if SWITCH in s.text and _SETS_SWITCH.search(s.text))
    return project.connected_to(source.path for source in setting)


def _surveyed(names: Names, tf: str) -> str:
    if found := names.standing_for(tf):
        return found
    nearest = f"; the newest that was is {versions.minor(names.releases[-1])}" * bool(
        names.releases
    )
    raise InputError(f"{tf} was not surveyed{nearest}", f"run `tfrepro survey api --tf {tf}`")
