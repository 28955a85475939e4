"""What each nightly job hands to the final job: a folder with its results and its run's report."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from tfrepro import files, versions
from tfrepro.ci.jobs import Job, ModelsJob
from tfrepro.ci.parts import read_parts
from tfrepro.errors import InputError
from tfrepro.features.survey.result import ProbeResult, SurveyResult
from tfrepro.project.suite import Suite
from tfrepro.record.format import ReleaseRecord
from tfrepro.record.json_files import SIZE_LIMIT, read_file
from tfrepro.record.surveys.behaviour.survey import BehaviourSurvey
from tfrepro.record.surveys.packages import wheels
from tfrepro.record.surveys.registry import SURVEYS
from tfrepro.record.surveys.survey import Survey
from tfrepro.verdicts.judge import Verdict

REPORT, SURVEY_REPORT = "run.json", "survey.json"


def pack(
    suite: Suite, job: Job | ModelsJob, report: Path, out: Path, survey: Path | None = None
) -> None:
    """Copy a job's record and report into `out`. A run that was cut short has only a record."""
    folder, results = out / job.name, suite.results
    copies: dict[Path, Path] = {}
    if isinstance(job, ModelsJob):
        surveys = [each for each in SURVEYS if each.needs_every_release]
        columns = suite.matrix.columns
        copies[folder / SURVEY_REPORT] = report
    else:
        surveys, columns = [], [job.tf]
        copies[folder / REPORT] = report
        records = list(results.glob(f"*/{job.device}/{job.tf}.json"))
        if survey and survey.is_file():
            surveys = SURVEYS
            if job.tf == versions.NIGHTLY:
                # This job has also surveyed candidates, and other Kerases on the last release.
                surveyed = BehaviourSurvey().files(results).releases()
                last = versions.order(suite.matrix.columns[-1])
                surveys = [BehaviourSurvey()]
                columns = [tf for tf in surveyed if versions.order(tf) >= last]
            copies[folder / SURVEY_REPORT] = survey
            records.append(results / wheels.FILE)
        for record in records:
            copies[folder / record.relative_to(results)] = record
    copies = {copy: source for copy, source in copies.items() if source.is_file()}
    for copy in copies:
        _check_replaceable(copy)

    folder.mkdir(parents=True, exist_ok=True)
    _pack_sheets(results, surveys, columns, folder)
    for copy, source in copies.items():
        files.write_bytes(copy, source.read_bytes())


def _check_replaceable(path: Path) -> None:
    """Raise `InputError` if the file is there, and is not what an earlier `pack` put there."""
    # A run that was cut short has printed nothing.
    if not path.exists() or path.stat().st_size == 0:
        return
    try:
        if path.name in (REPORT, SURVEY_REPORT):
            # A run's report gains keys from release to release, so only its oldest are checked.
            results = json.loads(files.read_text(path, limit=SIZE_LIMIT))["results"]
            is_ours = all("tf" in each and ("repro" in each or "probe" in each) for each in results)
        else:
            read_file(path, wheels.WheelsRecord if path.name == wheels.FILE else ReleaseRecord)
            is_ours = True
    except (InputError, ValueError, LookupError, TypeError):
        is_ours = False
    if not is_ours:
        raise InputError(
            f"{path}: was not written by tfrepro, and would be lost", "name another folder of parts"
        )


def _pack_sheets(results: Path, surveys: Iterable[Survey], columns: list[str], out: Path) -> None:
    for survey in surveys:
        for folder in results.glob(f"*/cpu/{survey.name}"):
            platform = folder.parents[1].name
            for tf in columns:
                if sheets := survey.files(results, platform).read(tf):
                    survey.files(out, platform).write(tf, sheets.values())


def trouble(job: Job | ModelsJob, parts: Path) -> str | None:
    """What went wrong with the job, if anything did."""
    folder = parts / job.name
    if not folder.is_dir():
        return "missing"
    if isinstance(job, Job) and (problem := _trouble_with_cells(folder)):
        return problem
    surveyed = _surveyed(folder)
    if surveyed is None or (isinstance(job, ModelsJob) and not surveyed):
        return "its survey did not finish"
    if errors := [f"{probe.probe}: {probe.error}" for probe in surveyed if probe.error]:
        return f"{len(errors)} of {len(surveyed)} probes in error: {errors[0]}"
    return "its results cannot be read" if read_parts([folder]).problems else None


def _trouble_with_cells(folder: Path) -> str | None:
    try:
        cells = json.loads(files.read_text(folder / REPORT, limit=SIZE_LIMIT))["results"]
        outcomes = [(Verdict(cell["verdict"]), str(cell["detail"])) for cell in cells]
    except (InputError, ValueError, LookupError, TypeError):
        return "did not finish"
    if errors := [detail for verdict, detail in outcomes if verdict is Verdict.ERROR]:
        return f"{len(errors)} of {len(outcomes)} script runs in error: {errors[0]}"
    if outcomes and all(verdict is Verdict.SKIP for verdict, _ in outcomes):
        return f"skipped every script: {outcomes[0][1]}"
    return None


def survey_changes(job: Job | ModelsJob, parts: Path) -> list[ProbeResult]:
    """List the job's probes that contradicted the record."""
    return [probe for probe in _surveyed(parts / job.name) or () if probe.changes]


def _surveyed(folder: Path) -> Sequence[ProbeResult] | None:
    """Read a job's survey report: empty if it ran no survey, and None if that was cut short."""
    path = folder / SURVEY_REPORT
    try:
        return read_file(path, SurveyResult).results if path.exists() else ()
    except InputError:
        return None
