"""The steps of `doctor`: check the machine, and then each requested release."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import chain

from tfrepro.environments import platforms
from tfrepro.environments.releases import find_releases
from tfrepro.errors import Exit, Unavailable
from tfrepro.execution.backends.own import OwnPython
from tfrepro.execution.session import Session
from tfrepro.features.doctor import environment, machine, own_python
from tfrepro.features.doctor.attempting import attempt
from tfrepro.features.doctor.result import DoctorResult, Finding
from tfrepro.formats import BackendName, Device
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.matrix.selection import expand
from tfrepro.project.suite import Suite

_watcher: ContextVar[Callable[[Finding], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Callable[[Finding], None]) -> Iterator[None]:
    """Call `watcher` with each finding that is made during the block."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def examine(
    suite: Suite, tf: str | None, backend: BackendName, device: Device, drop_envs: bool
) -> DoctorResult:
    """Run every check. Raises `InputError` before the first one if `tf` is mistyped."""
    expand(suite.matrix, tf)
    checks = machine.examine(suite, backend, device, needs_gpu=device == "gpu" and not tf)
    # On Windows, the machine's own finding has said that nothing runs.
    if tf and not platforms.is_windows():
        check_releases = partial(_examine_releases, suite, tf, backend, device, drop_envs)
        checks = chain(checks, attempt("releases", check_releases))
    run = ["tfrepro run"]
    if tf:
        run.append(f"--tf {shlex.quote(tf)}")
    if backend != "local":
        run.append(f"--backend {backend}")
    if device != "cpu":
        run.append(f"--device {device}")
    return _collected(
        checks,
        if_healthy=f"`{' '.join(run)}` runs the known failures, or a script that you name.",
        if_not="mend each line marked `problem` as it says, and run this again.",
    )


def examine_own(suite: Suite, python: str) -> DoctorResult:
    """Check the user's own environment. Raises `InputError` if it has no TensorFlow."""
    check = partial(own_python.examine, suite, OwnPython(python))
    flag = f"--python {shlex.quote(python)}"
    return _collected(
        attempt("packages", check),
        if_healthy=f"`tfrepro run {flag}` shows which known failures this environment has.",
        if_not=f"`tfrepro repair SCRIPT {flag}` finds the fewest changes that make your code run.",
    )


def _collected(checks: Iterable[Finding], *, if_healthy: str, if_not: str) -> DoctorResult:
    """Run the checks, and choose between the two next steps."""
    findings = []
    for finding in checks:
        findings.append(finding)
        if watcher := _watcher.get():
            watcher(finding)
    has_problem = any(finding.status == "problem" for finding in findings)
    return DoctorResult(
        findings=tuple(findings),
        next_step=if_not if has_problem else if_healthy,
        exit_status=Exit.ERROR if has_problem else Exit.OK,
    )


def _examine_releases(
    suite: Suite, tf: str, backend: BackendName, device: Device, drop_envs: bool
) -> Iterator[Finding]:
    open_session = partial(
        Session, suite, backend, memory_mb=environment.MEMORY_MB, drop_envs=drop_envs
    )
    session = open_session(device=device)
    if device == "gpu" and not _has_gpu(session):
        # Most of a CUDA build can be checked without a GPU.
        session = open_session(device="cpu")
    with session:
        for release in find_releases(suite, tf, session.platform):
            yield from environment.examine(EnvironmentSpec.plain(release, device), session)


def _has_gpu(session: Session) -> bool:
    try:
        return bool(session.gpus)
    except Unavailable:
        return False
