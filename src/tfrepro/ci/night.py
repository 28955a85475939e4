"""The outcome of a nightly run: a summary, and alerts for what needs a person."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.version import Version

from tfrepro import files, versions
from tfrepro.ci import handover, health, upcoming
from tfrepro.ci.health import Streaks
from tfrepro.ci.jobs import Job, ModelsJob
from tfrepro.environments import index
from tfrepro.errors import HarnessError, Unresolvable, explain
from tfrepro.features.survey.result import ProbeResult
from tfrepro.project.suite import Suite
from tfrepro.record import changes, json_files
from tfrepro.record.changes import Event
from tfrepro.record.record import Record
from tfrepro.record.store import Store
from tfrepro.record.surveys.behaviour.change import Change
from tfrepro.record.surveys.behaviour.survey import BehaviourSurvey
from tfrepro.record.tables import table_platform
from tfrepro.record.text import markdown
from tfrepro.record.text.markdown import escape

# GitHub drops a summary of more than 1 MiB, without a word.
MAX_LISTED = 500
MAX_REPORTS = 100
# The matrix does not list Keras, so a release is reported for long enough to outlast a bad night.
KERAS_IS_NEW = datetime.timedelta(days=3)


@dataclass(frozen=True)
class Night:
    """What one nightly run found: jobs with problems, changed verdicts and new releases."""

    date: datetime.date
    jobs: Sequence[Job | ModelsJob]
    troubles: Mapping[str, str]
    health: Streaks
    changes: Sequence[Event]
    surveyed: Sequence[ProbeResult]
    unlisted: Sequence[str] = ()
    new_keras: Sequence[str] = ()
    # Why the index could not be asked for releases, if it could not.
    index_problem: str | None = None
    # Changes of behaviour in nightlies, candidates and unlisted releases, with their reports.
    to_come: Sequence[Change] = ()
    bug_reports: Sequence[str] = ()

    @property
    def alerts(self) -> list[str]:
        """Lines of Markdown. A lasting problem gives the same line each night."""
        lines = [
            f"{event.change.date}: {escape(event.headline)}, {event.circumstance}."
            for event in self.changes
        ]
        lines += [
            f"{self.date}: "
            + escape(f"{probe.probe} {c.subject}, on {probe.tf}: {c.before} → {c.after}.")
            for probe in self.surveyed
            for c in probe.changes
        ]
        lines += map(upcoming.alert, self.to_come)
        lines += [
            f"The job {job} has been missing or in error every night since {streak.since}."
            for job, streak in self.health.troubled.items()
            if streak.nights >= health.NIGHTS_TO_ALERT
        ]
        lines += [f"TensorFlow {tf} is released, and not in `matrix.yaml`." for tf in self.unlisted]
        lines += [f"Keras {version} is released." for version in self.new_keras]
        return [f"- {line}" for line in lines]

    @property
    def summary(self) -> str:
        """The whole report as Markdown: counts, alerts, and the jobs that had problems."""
        complete = len(self.jobs) - len(self.troubles)
        parts = [
            f"# The night of {self.date}",
            f"{complete} of {len(self.jobs)} jobs were complete."
            f" Changed verdicts: {len(self.changes) + sum(len(p.changes) for p in self.surveyed)}.",
            "\n".join(self.alerts[:MAX_LISTED]) or "No alerts.",
        ]
        if len(self.alerts) > MAX_LISTED:
            parts.append("The site's page of changes has the rest.")
        if self.index_problem:
            parts.append(f"New releases were not looked for: {escape(self.index_problem)}")
        if self.troubles:
            rows = (
                [job, escape(trouble), str(self.health.troubled[job].nights)]
                for job, trouble in self.troubles.items()
            )
            parts.append(markdown.grid(["Job", "Trouble", "Nights running"], rows))
        if self.bug_reports:
            parts += ["## Scripts to report upstream", *self.bug_reports]
        return "\n\n".join(parts)


def review(
    suite: Suite, jobs: Sequence[Job | ModelsJob], parts: Path, date: datetime.date
) -> Night:
    """Judge the night from its parts and the merged record, and update `health.json`."""
    troubles = {job.name: found for job in jobs if (found := handover.trouble(job, parts))}
    path = suite.results / health.FILE
    before = json_files.read_file(path, Streaks) if path.exists() else Streaks(format=1)
    after = health.after_night(before, troubles, date)
    if after != before:
        files.write_text(path, json_files.render(after))

    platform = table_platform(suite)
    records = (Store(suite, platform, j.device).read(j.tf) for j in jobs if isinstance(j, Job))
    changed = [event for event in changes.events(records) if event.change.date >= date]
    surveyed = [probe for job in jobs for probe in handover.survey_changes(job, parts)]
    night = Night(date, jobs, troubles, after, changed, surveyed)
    if BehaviourSurvey().files(suite.results).exist():
        record = Record(suite)
        to_come = upcoming.changes_to_come(record)
        reports = upcoming.bug_reports(record, to_come[:MAX_REPORTS])
        night = replace(night, to_come=to_come, bug_reports=reports)
    try:
        unlisted = unlisted_releases(suite.matrix.columns, index.final_releases("tensorflow"))
        night = replace(night, unlisted=unlisted)
        return replace(night, new_keras=_keras_since(date - KERAS_IS_NEW))
    except HarnessError as error:
        return replace(night, index_problem=explain(error))


def _keras_since(date: datetime.date) -> list[str]:
    try:
        uploads = index.uploads("keras")
    except Unresolvable:
        return []  # A suite's own index need not have it.
    finals = index.final_releases("keras")
    return [v for v in finals if (uploaded := uploads[v]) and uploaded.date() >= date]


def unlisted_releases(columns: Sequence[str], released: Iterable[str]) -> list[str]:
    """Each minor's last patch that the matrix lacks, from its oldest minor on."""
    listed = {versions.minor(tf): Version(tf) for tf in columns}
    last_patches = {versions.minor(tf): tf for tf in sorted(released, key=Version)}
    oldest = min(listed.values())
    return [tf for minor, tf in last_patches.items() if Version(tf) > listed.get(minor, oldest)]
