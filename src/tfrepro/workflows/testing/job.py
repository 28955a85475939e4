"""`tfrepro test` as a whole: fit the project to each release, and run its tests there."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tfrepro import versions
from tfrepro.environments.releases import find_release, find_releases
from tfrepro.errors import HarnessError, InputError, explain
from tfrepro.execution.environment import Environment
from tfrepro.execution.session import Session
from tfrepro.planning.cells import read_shard
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.results.surveys.packages import LEGACY_KERAS
from tfrepro.results.surveys.pairs import PackageRecord
from tfrepro.verdicts.tests import TestResult
from tfrepro.worker.protocol import Progress, Trial
from tfrepro.workflows.request import Request
from tfrepro.workflows.run.notices import add_on_notices
from tfrepro.workflows.testing.fitting import fit
from tfrepro.workflows.testing.project import Project
from tfrepro.workflows.testing.report import Column, TestReport
from tfrepro.workflows.testing.running import Tested, run_tests, with_tests

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 10


def test(suite: Suite, asked: Request, baseline: str | None) -> TestReport:
    """Run the tests of the project at `asked.targets[0]` on each release."""
    if asked.options.own_python:
        raise InputError("--python: test builds its own environments; give a version, like 3.10")
    shard = read_shard(asked.shard) if asked.shard else (1, 1)
    with asked.session(suite) as session:
        reference = find_release(suite, baseline, session.platform) if baseline else None
        named = {
            r.tf: r for r in (*find_releases(suite, asked.tf, session.platform), reference) if r
        }
        releases = [named[tf] for tf in sorted(named, key=versions.order)]
        project = Project(asked.targets[0], asked.options, suite.matrix, releases[0])
        for notice in project.notices:
            log.warning("note: %s", notice)
        job = _Job(suite, asked, project, session, PackageRecord(suite), shard)
        columns = session.map(job.column, releases)
    return TestReport(
        columns, reference.tf if reference else None, project.notices, bool(asked.shard)
    )


@dataclass(frozen=True)
class _Job:
    suite: Suite
    asked: Request
    project: Project
    session: Session
    record: PackageRecord
    shard: tuple[int, int]

    def column(self, release: Release) -> Column:
        """Run the tests on one release. A fault there costs the other releases nothing."""
        column, options = Column(release.tf), self.asked.options
        try:
            if options.device == "gpu":
                _ = self.session.gpus
            fitted = fit(
                self.project.needs, release, self.suite.matrix, options, self.record, self.session
            )
            column = replace(column, fitted=fitted)
            trial = self.project.trial(fitted.lock)
            with self.session.environment(fitted.spec, own_health=True) as environment:
                tested = self._run(environment, trial, release.tf)
                failing = [name for name, result in tested.results.items() if result.is_bad]
                on_keras_2 = self._on_keras_2(environment, trial, failing)
        except (HarnessError, InputError) as error:
            if self.session.cancellation.is_cancelled:
                raise
            log.info("%s: not tested", release.tf)
            return replace(
                column, problem=explain(error), is_bad_input=isinstance(error, InputError)
            )
        notices = [*tested.notices]
        notices += [
            f"`{name}` is not installed: only packages on an index can be"
            for name in fitted.left_out
        ]
        # The retry on Keras 2 says more than a notice would.
        notices += add_on_notices(fitted.add_ons, release.tf, LEGACY_KERAS) if failing else ()
        return replace(
            column,
            results=tested.results,
            on_keras_2=on_keras_2,
            notices=notices,
            logs=tested.logs,
            in_other_shards=tested.in_other_shards,
        )

    def _on_keras_2(
        self, environment: Environment, trial: Trial, failing: list[str]
    ) -> dict[str, TestResult] | None:
        is_on_it = LEGACY_KERAS.keys() <= trial.env.keys()
        if is_on_it or not (failing and environment.lock.can_go_back_to_keras_2):
            return None
        label = f"{environment.spec.release.tf} on Keras 2"
        return self._run(
            environment, replace(trial, env=trial.env | LEGACY_KERAS), label, failing
        ).results

    def _run(
        self, environment: Environment, trial: Trial, label: str, only: Sequence[str] = ()
    ) -> Tested:
        trial = with_tests(trial, shard=self.shard, only=list(only))
        last_line = time.monotonic()

        def tell(now: Progress) -> None:
            nonlocal last_line
            if now.total and time.monotonic() > last_line + SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                log.info("%s: %d of %d done", label, now.done, now.total)

        log.info("testing %s", label)
        return run_tests(environment, trial, self.project.find_own, tell)
