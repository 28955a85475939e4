"""The answer to `tfrepro scan`."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tfrepro import versions
from tfrepro.errors import Exit, InputError
from tfrepro.features.scan.guards import Failure
from tfrepro.features.scan.installed import Installed
from tfrepro.features.scan.judging import Judge
from tfrepro.features.scan.project import SWITCH, Project
from tfrepro.features.scan.values import Guard, Use
from tfrepro.project.matrix.selection import expand, only_one
from tfrepro.project.sources import HOST_SYNTAX, find_sources
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.surveys.api.answer import Answer, explain
from tfrepro.record.surveys.api.availability import Availability
from tfrepro.record.surveys.api.names import Names, Releases, union
from tfrepro.record.surveys.api.replacements import Replacer


@dataclass(frozen=True, slots=True)
class Finding:
    """A place that uses what some of the releases lack, or warn of."""

    path: Path
    cell: int | None
    line: int
    releases: Releases
    answer: Answer


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A place that would be a finding on some releases, but for the check that guards it."""

    path: Path
    cell: int | None
    line: int
    name: str
    releases: Releases
    guard: Guard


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
    left_out: list[LeftOut] = field(default_factory=list)
    not_measured: set[str] = field(default_factory=set)

    @property
    def clear(self) -> Releases:
        """The releases asked for on which there is no finding. None, if some code was not read."""
        if self.skipped:
            return 0
        return self.targets & ~union(finding.releases for finding in self.findings)

    @property
    def status(self) -> Exit:
        """What the command exits with."""
        if self.findings:
            return Exit.CHANGED
        return Exit.BAD_INPUT if self.skipped else Exit.OK


def scan(suite: Suite, paths: Sequence[Path], tf: str, start: str | None) -> Scan:
    """Find what some releases lack. With a `start`, only what that release has."""
    names = Record(suite).names
    asked = expand(suite.matrix, tf)
    before = [only_one(suite.matrix, start)] if start else []
    surveyed = {each: _surveyed(names, each) for each in (*asked, *before)}
    files = find_sources(paths)
    project, on_keras_2 = _read(files, names, {surveyed[each]: each for each in asked})
    problems = [problem for path in files for problem in project.problems.get(path, ())]
    if problems and not project.files_read:
        raise InputError(f"nothing could be read: {problems[0]}", f"scan reads {HOST_SYNTAX}")
    for path, cell, line in sorted(project.too_deep, key=str):
        place = f"{path}:cell {cell}:{line}" if cell else f"{path}:{line}"
        problems.append(f"{place}: nested too deeply to follow")
    found = Scan(
        names,
        targets=names.bits(map(surveyed.__getitem__, asked)),
        start=names.bits(map(surveyed.__getitem__, before)),
        files=project.files_read,
        skipped=problems,
        on_keras_2=on_keras_2,
        stand_ins={each: other for each, other in surveyed.items() if each != other},
    )
    _add_findings(found, files, project)
    return found


def _read(files: Sequence[Path], names: Names, asked: dict[str, str]) -> tuple[Project, list[Path]]:
    """Read the files, and list those that set the switch to Keras 2 or run with one that does."""
    usual = Installed(names, asked, on_keras_2=False)
    switched = Installed(names, asked, on_keras_2=True)
    if os.environ.get(SWITCH, "").lower() in ("1", "true"):
        return Project(files, lambda _: switched), list(files)
    project = Project(files, lambda _: usual)
    on_keras_2 = project.connected_to(project.setting_switch)
    if not on_keras_2:
        return project, []
    # Their checks of tf.keras were worked out for the wrong Keras.
    del project
    chosen = set(on_keras_2)
    return Project(files, lambda path: switched if path in chosen else usual), on_keras_2


def _add_findings(found: Scan, paths: Sequence[Path], project: Project) -> None:
    replacer = Replacer(found.names)
    answers: dict[tuple[str, Releases, Releases], Answer] = {}

    def add(
        to: list[Finding], path: Path, use: Use, line: int, s: Availability, on: Releases
    ) -> None:
        key = (s.name, s.absent, on)
        if key not in answers:
            answers[key] = explain(replacer, s, on)
        to.append(Finding(path, use.cell, line, on, answers[key]))

    for path, use, line, availability, failure in _judged(found, paths, project):
        lacking = availability.absent & found.targets * (not availability.absent & found.start)
        # A new wording may mean a new effect: `lr` warns on 2.10, and is ignored from 2.11 on.
        as_before = union(on for on in availability.messages.values() if on & found.start)
        warned = availability.warned & found.targets & ~as_before
        found.uses += 1
        run_on = found.targets
        for guard in use.guards:
            if guard.catches is not None and failure not in guard.catches:
                continue
            if spared := lacking & guard.releases:
                found.left_out.append(
                    LeftOut(path, use.cell, line, availability.name, spared, guard)
                )
            lacking &= ~guard.releases
            # A handler catches no warning.
            if guard.catches is None:
                run_on &= ~guard.releases
        warned &= run_on
        if lacking:
            add(found.findings, path, use, line, availability, lacking)
        if warned:
            add(found.warnings, path, use, line, availability, warned)
        if run_on & ~availability.present & ~availability.absent & ~availability.out_of_reach:
            found.not_measured.add(availability.name)


def _judged(
    found: Scan, paths: Sequence[Path], project: Project
) -> Iterator[tuple[Path, Use, int, Availability, Failure]]:
    @cache
    def judge(on_keras_2: bool) -> Judge:
        return Judge(found.names, project.patched, project.assigned, on_keras_2=on_keras_2)

    switched = set(found.on_keras_2)
    for path in paths:
        judged, by = {}, judge(path in switched)
        for use in project.uses.pop(path, ()):
            for line, availability in by.judge(use):
                place = (use.cell or 0, line, availability.name, use.guards)
                judged[place] = (use, line, availability, by.failure_of(use, availability))
        yield from ((path, *judged[place]) for place in sorted(judged, key=lambda p: p[:3]))


def _surveyed(names: Names, tf: str) -> str:
    if found := names.standing_for(tf):
        return found
    nearest = f"; the newest that was is {versions.minor(names.releases[-1])}" * bool(
        names.releases
    )
    raise InputError(f"{tf} was not surveyed{nearest}", f"run `tfrepro survey api --tf {tf}`")
