"""Which jobs a night needs, and which a change needs."""

from collections.abc import Collection
from dataclasses import dataclass

from tfrepro import versions
from tfrepro.ci import git
from tfrepro.environments.locks.store import Locks
from tfrepro.errors import InputError, suggest
from tfrepro.formats import Device
from tfrepro.planning.cells import Row, plan
from tfrepro.planning.options import Options
from tfrepro.project.matrix.model import Matrix
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.store import Store

# A change here could alter any verdict, though no script or lock changes.
_HARNESS = (
    "docker/",
    "src/tfrepro/environments/",
    "src/tfrepro/execution/",
    "src/tfrepro/planning/",
    "src/tfrepro/project/catalogue/",
    "src/tfrepro/verdicts/",
    "src/tfrepro/worker/",
    "src/tfrepro/features/run/",
    "src/tfrepro/running/trials.py",
)


@dataclass(frozen=True)
class Job:
    """One CI job: the repros to run on one release and device."""

    tf: str
    device: Device = "cpu"
    # Empty for the whole catalogue.
    repros: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The device and the release, such as `cpu-2.12.1`."""
        return f"{self.device}-{self.tf}"

    def as_json(self) -> dict[str, str]:
        """Describe the job as an entry of a GitHub Actions matrix."""
        repros = " ".join(self.repros)
        return {"name": self.name, "tf": self.tf, "device": self.device, "repros": repros}


@dataclass(frozen=True)
class ModelsJob:
    """The nightly job for the surveys that need every release at once, as that of models does."""

    # Not plain `models`: a part's folder of that name would be taken for the survey's.
    name: str = "cpu-models"


def nightly_jobs(matrix: Matrix, *, gpu: bool) -> list[Job]:
    """List a job for each release and for `nightly`, on the CPU and, if asked, on a GPU."""
    devices: tuple[Device, ...] = ("cpu", "gpu") if gpu else ("cpu",)
    return [Job(tf, device) for device in devices for tf in (*matrix.columns, versions.NIGHTLY)]


def named(matrix: Matrix, name: str) -> Job | ModelsJob:
    """Find a nightly job by its name."""
    known: dict[str, Job | ModelsJob] = {job.name: job for job in nightly_jobs(matrix, gpu=True)}
    known[ModelsJob.name] = ModelsJob()
    if name not in known:
        raise InputError(f"no job '{name}'; {suggest(name, known)}")
    return known[name]


def jobs_since(suite: Suite, ref: str) -> list[Job]:
    """List the jobs that check what has changed since the suite left the branch at `ref`."""
    commit = git.common_ancestor(suite.root, ref)
    with git.suite_at(suite.root, commit) as base:
        return _touched_jobs(suite, base, git.changed_paths(suite.root, commit))


def _touched_jobs(suite: Suite, base: Suite, changed_paths: Collection[str]) -> list[Job]:
    """For each release, the repros with a cell that differs from `base` in input or in record.

    A change to the harness is tried with every repro, on the oldest release and the newest.
    """
    columns = suite.matrix.columns
    try:
        before = _fingerprints(base)
    except InputError:
        # The change repairs the suite, or changes a format: nothing can be said to be untouched.
        before = {}
    touched: dict[str, set[str]] = {tf: set() for tf in columns}
    for (row, tf), fingerprint in _fingerprints(suite).items():
        if before.get((row, tf)) != fingerprint:
            touched[tf].add(row[0])
    jobs = {tf: Job(tf, repros=tuple(sorted(ids))) for tf, ids in touched.items() if ids}
    if any(path.startswith(_HARNESS) for path in changed_paths):
        jobs |= {tf: Job(tf) for tf in (columns[0], columns[-1])}
    return [jobs[tf] for tf in columns if tf in jobs]


def _fingerprints(suite: Suite) -> dict[tuple[Row, str], object]:
    """All that decides each cell that runs, and what the record claims for it."""
    matrix, locks, store = suite.matrix, Locks(suite), Store(suite)
    claims = {
        (cell.row, tf): (cell.verdict, {name: w.verdict for name, w in cell.workarounds.items()})
        for tf in matrix.columns
        for cell in store.read(tf).cells
    }
    return {
        (cell.row, cell.tf): (
            cell.repro.digest,
            cell.spec,
            [locks.find(spec) for spec in (cell.spec, cell.pinned) if spec],
            claims.get((cell.row, cell.tf)),
        )
        for cell in plan(
            suite.repros, matrix.releases, matrix, Options(), Record(suite).packages.fits
        )
        if not cell.skip
    }
