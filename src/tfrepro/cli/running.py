"""What `tfrepro run` does once its arguments are known to be good."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

from tfrepro.cli.options import print_json
from tfrepro.environments.locks.store import Locks
from tfrepro.environments.releases import find_releases
from tfrepro.errors import Exit, InputError
from tfrepro.execution.backends.head_start import HeadStart
from tfrepro.execution.backends.own import OwnPython
from tfrepro.execution.backends.registry import open_backend
from tfrepro.execution.estimate import estimate
from tfrepro.execution.scheduler import default_jobs
from tfrepro.execution.session import Lab
from tfrepro.planning import cells as plan
from tfrepro.planning.cells import Cell, Options
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.suite import Suite
from tfrepro.render import generated, summary
from tfrepro.render.progress import Progress
from tfrepro.render.terminal import Terminal
from tfrepro.results.sources import run_table
from tfrepro.results.store import Store
from tfrepro.verdicts.judge import Verdict
from tfrepro.workflows.run.outcome import Outcome
from tfrepro.workflows.run.recorder import Recorder
from tfrepro.workflows.run.run import Run
from tfrepro.workflows.run.withholding import skip_unavailable


@dataclass(frozen=True)
class Invocation:
    targets: Sequence[str]
    tf: str | None
    python: str | None
    backend: str
    options: Options
    jobs: int | None
    shard: tuple[int, int] | None
    resume: bool
    drop_envs: bool
    check: bool
    expect_pass: bool
    json: bool
    head_start: HeadStart | None


def carry_out(asked: Invocation) -> Exit:
    suite, progress = Suite.find(), Progress()
    repros = suite.catalogue.select(asked.targets)
    if not repros:
        raise InputError(
            f"{suite.root / 'repros'} holds no repros; start one with `tfrepro new ID`"
        )
    for notice in (notice for repro in repros for notice in repro.notices):
        progress.note(notice)
    lab, cells = (_in_own_python if asked.python else _in_matrix)(suite, repros, asked, progress)
    if asked.shard:
        cells = plan.shard(cells, *asked.shard)
    cells = skip_unavailable(cells, lab, asked.targets)

    store = Store(suite, lab.backend.platform, asked.options.device)
    write = suite.writable and not asked.check and any(c.is_recordable for c in cells)
    if write:
        # The table is made from every file, so a broken one must stop us before any writing.
        generated.validate_inputs(suite)
    releases = {cell.tf for cell in cells}
    recorder = Recorder(store, releases, write=write)
    run = Run(
        cells,
        lab,
        recorder,
        # TensorFlow takes all of a card's memory, which would starve a second script.
        jobs=asked.jobs or (1 if lab.device == "gpu" else default_jobs()),
        on_outcome=progress.outcome,
        new_cells_fresh=asked.drop_envs or asked.shard is not None,
    )
    if asked.resume:
        progress.note(f"resuming after {run.resume()} finished cells")
    progress.announce(len(run.to_run), estimate(run.to_run, lab))
    try:
        with progress.running(len(run.to_run)):
            outcomes = run.execute()
        # A run of everything leaves out those that need the CUDA build.
        usual = [repro for repro in suite.repros if repro.settings.build != "cuda"]
        for tf in releases:
            recorder.mark_checked(tf, plan.row_keys(usual or suite.repros))
    except KeyboardInterrupt:
        progress.note("interrupted; what finished is kept, and --resume carries on from here")
        return Exit.INTERRUPTED
    finally:
        if recorder.has_changed_files:
            generated.refresh(suite)

    if asked.json:
        print_json(summary.as_json(outcomes))
    else:
        summary.show(Terminal(sys.stdout), run_table(suite, store, outcomes), outcomes)
    return exit_status(outcomes, expect_pass=asked.expect_pass)


def exit_status(outcomes: Sequence[Outcome], *, expect_pass: bool) -> Exit:
    verdicts = {outcome.verdict for outcome in outcomes}
    if Verdict.ERROR in verdicts:
        return Exit.ERROR
    unexpected = expect_pass and verdicts - {Verdict.PASS, Verdict.SKIP}
    return Exit.CHANGED if unexpected or any(outcome.changes for outcome in outcomes) else Exit.OK


def _in_matrix(
    suite: Suite, repros: Sequence[Repro], asked: Invocation, progress: Progress
) -> tuple[Lab, list[Cell]]:
    device = asked.options.device
    backend = open_backend(
        asked.backend,
        device,
        drop_envs=asked.drop_envs,
        memory_mb=asked.options.memory_mb,
        head_start=asked.head_start,
    )
    releases = find_releases(suite, asked.tf, backend.platform)
    locks = Locks(suite, backend.platform)
    lab = Lab(locks, backend, device=device, drop_envs=asked.drop_envs, notify=progress.note)
    return lab, plan.plan(repros, releases, suite.matrix, asked.options)


def _in_own_python(
    suite: Suite, repros: Sequence[Repro], asked: Invocation, progress: Progress
) -> tuple[Lab, list[Cell]]:
    own = OwnPython(asked.python or "")
    progress.note(summary.describe_versions(own.lock))
    cells = plan.plan(repros, [own.release(suite.matrix)], suite.matrix, asked.options)
    lab = Lab(own, own, device=asked.options.device)
    return lab, [adapted for cell in cells if (adapted := own.adapt(cell))]
