"""Running a survey: choose the sheets, fill them release by release, and record each at once."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from tfrepro import cache, files
from tfrepro.environments.releases import find_releases
from tfrepro.errors import Exit, HarnessError, InputError, explain, suggest
from tfrepro.execution.environment import Environment
from tfrepro.execution.session import Session
from tfrepro.execution.swapping import Swapper
from tfrepro.formats import BackendName
from tfrepro.hashing import digest
from tfrepro.planning.cells import shard
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.record.surveys.api.measuring import ArgumentSurvey, NameSurvey
from tfrepro.record.surveys.kinds import SHEETS, sheets_of
from tfrepro.record.surveys.measuring import Named, Survey
from tfrepro.record.surveys.models.measuring import ModelSurvey
from tfrepro.record.surveys.packages.measuring import PackageSurvey
from tfrepro.record.surveys.sheets import Sheet, Sheets

log = logging.getLogger(__name__)
# In the order in which they run: one may ask about what an earlier one has recorded.
SURVEYS: tuple[Survey[Any, Any], ...] = (
    NameSurvey(),
    ArgumentSurvey(),
    PackageSurvey(),
    ModelSurvey(),
)


@dataclass(frozen=True)
class SurveyRequest:
    """The flags of `tfrepro survey`."""

    surveys: Sequence[str] = ()
    tf: str | None = None
    probes: Sequence[str] = ()
    shard: str | None = None
    check: bool = False
    resume: bool = False
    only_stale: bool = False
    backend: BackendName = "local"
    jobs: int | None = None
    drop_envs: bool = False


class Task(NamedTuple):
    """One sheet to fill."""

    kind: Survey[Any, Any]
    probe: Named
    release: Release

    @property
    def survey(self) -> str:
        """The survey's name."""
        return str(self.kind.sheet.survey)

    @property
    def tf(self) -> str:
        """The exact version of TensorFlow."""
        return self.release.tf


@dataclass(frozen=True)
class Filled:
    """What came of a task: its sheet, or the fault that prevented one."""

    task: Task
    sheet: Sheet | None = None
    # The recorded verdict and the new one, for each thing on which they disagree.
    changes: dict[str, tuple[str, str]] = field(default_factory=dict)
    error: str | None = None
    # Whether the record had a sheet to compare it with.
    is_compared: bool = False


def status(filled: Sequence[Filled]) -> Exit:
    """Work out the exit status: a fault outranks a changed verdict."""
    if any(each.error for each in filled):
        return Exit.ERROR
    return Exit.CHANGED if any(each.changes for each in filled) else Exit.OK


def survey(
    suite: Suite, asked: SurveyRequest, on_sheet: Callable[[Filled, int], None]
) -> list[Filled]:
    """Run the chosen surveys. `on_sheet` is told of each sheet, and of how many there will be."""
    if not (asked.check or suite.writable):
        raise InputError("there is no suite here to record in; run it in one, or add --check")
    for wanted in sorted(set(asked.surveys) - set(SHEETS)):
        raise InputError(f"there is no survey '{wanted}'", f"choose among {', '.join(SHEETS)}")
    kinds = [kind for kind in SURVEYS if kind.sheet.survey in (asked.surveys or SHEETS)]
    if not (asked.surveys or asked.probes):
        # A suite that has probes of its own runs those alone, unless another survey is named.
        own = [kind for kind in kinds if (suite.root / "surveys" / kind.sheet.survey).is_dir()]
        kinds = own or kinds
    if asked.probes:
        known = [probe.name for kind in kinds for probe in kind.probes(suite)]
        for wanted in set(asked.probes) - set(known):
            raise InputError(f"--probe: there is no probe '{wanted}'; {suggest(wanted, known)}")
    done: list[Filled] = []
    with Session(suite, asked.backend, drop_envs=asked.drop_envs, jobs=asked.jobs) as session:
        since = _start_time(suite, asked.resume)

        def fill(task: Task, bases: Sequence[Environment]) -> Filled:
            with closing(Swapper(session, since, bases)) as swapper:
                return _fill(task, _sheets(suite, task, session), session, swapper, asked.check)

        for kind in kinds:
            if tasks := _tasks(kind, suite, asked, session):
                kind.start(list(dict.fromkeys(task.probe for task in tasks)), session)
            filled = _run(tasks, session, fill, on_sheet)
            if not asked.check and any(each.sheet for each in filled):
                kind.finish(suite)
            done += filled
    return done


def _run(
    tasks: Sequence[Task],
    session: Session,
    fill: Callable[[Task, Sequence[Environment]], Filled],
    on_sheet: Callable[[Filled, int], None],
) -> list[Filled]:
    def fill_and_tell(bases: Sequence[Environment], task: Task) -> Filled:
        on_sheet(filled := fill(task, bases), len(tasks))
        return filled

    def on_release(release: Release) -> list[Filled]:
        its_own = [task for task in tasks if task.release == release]
        with ExitStack() as held:
            bases: list[Environment] = []
            if fault := _open_bases(its_own, session, held, bases):
                log.error("error: %s", fault)
                return [Filled(task, error=fault) for task in its_own]
            return session.map(partial(fill_and_tell, bases), its_own)

    releases = list(dict.fromkeys(task.release for task in tasks))
    # One release at a time saves disk, unless each has too little work for the cores.
    each = session.map if len(releases) == len(tasks) else map
    return [filled for done in each(on_release, releases) for filled in done]


def _tasks(
    kind: Survey[Any, Any], suite: Suite, asked: SurveyRequest, session: Session
) -> list[Task]:
    probes = [p for p in kind.probes(suite) if not asked.probes or p.name in asked.probes]
    usual = ",".join(dict.fromkeys(tf for probe in probes for tf in kind.runs_on(probe, suite)))
    releases = find_releases(suite, asked.tf or usual, session.platform) if probes else []
    tasks = [Task(kind, probe, release) for release in releases for probe in probes]
    tasks = shard(tasks, asked.shard) if asked.shard else tasks
    return [task for task in tasks if not asked.only_stale or _is_due(task, suite, session)]


def _sheets(suite: Suite, task: Task, session: Session) -> Sheets[Any]:
    return sheets_of(task.survey, suite.results, session.platform)


def _is_due(task: Task, suite: Suite, session: Session) -> bool:
    old = _sheets(suite, task, session).read(task.tf).get(task.probe.name)
    lock = session.locks.find(EnvironmentSpec.plain(task.release))
    # A release from outside the matrix has no committed lock to go stale.
    lacks_lock = lock is None and task.tf in suite.matrix.columns
    return old is None or lacks_lock or old.is_stale(task.probe.digest, lock)


def _start_time(suite: Suite, resume: bool) -> float:
    """When this survey began, or the one that it resumes. Trials since then are not run again."""
    note = cache.root() / "runs" / f"{digest(str(suite.root))}.survey"
    if not (resume and note.exists()):
        files.write_text(note, time.asctime())
        note.touch()
    return note.stat().st_mtime


def _open_bases(
    tasks: Sequence[Task], session: Session, held: ExitStack, opened: list[Environment]
) -> str | None:
    """Install and check the environments that the tasks build on. Return the first fault."""
    specs = (spec for task in tasks for spec in task.kind.bases(task.probe, task.release))

    def check(spec: EnvironmentSpec) -> str | None:
        try:
            opened.append(environment := held.enter_context(session.environment(spec)))
            environment.check_health(environment, False)
        except HarnessError as error:
            return explain(error)
        return None

    return next(filter(None, session.map(check, dict.fromkeys(specs))), None)


def _fill(
    task: Task, sheets: Sheets[Any], session: Session, swapper: Swapper, check: bool
) -> Filled:
    try:
        sheet = task.kind.measure(task.probe, task.release, session, swapper)
    except HarnessError as error:
        if session.cancellation.is_cancelled:
            raise
        return Filled(task, error=explain(error))
    old = sheets.read(task.tf).get(sheet.probe)
    if not check:
        sheets.write(task.tf, [sheet])
    return Filled(task, sheet, sheet.changes_from(old) if old else {}, is_compared=bool(old))
