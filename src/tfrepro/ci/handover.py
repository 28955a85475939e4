"""What one job hands to the last: a folder of its name, with its record and its run's report."""

import json
import shutil
from pathlib import Path

from tfrepro import files
from tfrepro.ci.jobs import Job
from tfrepro.ci.parts import read_parts
from tfrepro.errors import InputError
from tfrepro.project.suite import Suite
from tfrepro.results.store import SIZE_LIMIT
from tfrepro.verdicts.judge import Verdict

REPORT = "run.json"


def pack(suite: Suite, job: Job, report: Path, out: Path) -> None:
    """Copy a job's record and report into `out`. A run that was cut short has only a record."""
    folder = out / job.name
    folder.mkdir(parents=True, exist_ok=True)
    results = suite.results
    for record in results.glob(f"*/{job.device}/{job.tf}.json"):
        copy = folder / record.relative_to(results)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(record, copy)
    if report.is_file():
        shutil.copyfile(report, folder / REPORT)


def trouble(job: Job, parts: Path) -> str | None:
    """What went wrong with the job, if anything did."""
    folder = parts / job.name
    if not folder.is_dir():
        return "missing"
    try:
        cells = json.loads(files.read_text(folder / REPORT, limit=SIZE_LIMIT))["results"]
        outcomes = [(Verdict(cell["verdict"]), str(cell["detail"])) for cell in cells]
    except (InputError, ValueError, LookupError, TypeError):
        return "did not finish"
    if errors := [detail for verdict, detail in outcomes if verdict is Verdict.ERROR]:
        return f"{len(errors)} of {len(outcomes)} cells in error: {errors[0]}"
    if outcomes and all(verdict is Verdict.SKIP for verdict, _ in outcomes):
        return f"skipped every cell: {outcomes[0][1]}"
    return "its record cannot be read" if read_parts([folder]).problems else None
