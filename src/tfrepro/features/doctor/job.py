"""`tfrepro doctor` as a whole: the machine, and then the environments asked for."""

from collections.abc import Iterator
from functools import partial

from tfrepro.environments.releases import find_releases
from tfrepro.errors import Unavailable
from tfrepro.execution.session import Session
from tfrepro.features.doctor import environment, machine
from tfrepro.features.doctor.finding import Finding, attempt
from tfrepro.formats import BackendName, Device
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.matrix.selection import expand
from tfrepro.project.suite import Suite


def examine(
    suite: Suite, tf: str | None, backend: BackendName, device: Device, drop_envs: bool
) -> Iterator[Finding]:
    """Yield each finding as it is made."""

    def releases() -> Iterator[Finding]:
        opened = partial(
            Session, suite, backend, memory_mb=environment.MEMORY_MB, drop_envs=drop_envs
        )
        session = opened(device=device)
        try:
            _ = device == "gpu" and session.gpus
        except Unavailable:
            session = opened(device="cpu")
        with session:
            for release in find_releases(suite, tf, session.platform):
                yield from environment.examine(EnvironmentSpec.plain(release, device), session)

    expand(suite.matrix, tf)  # A mistyped release is refused before any check.
    yield from machine.examine(suite.matrix, backend, device, needs_gpu=device == "gpu" and not tf)
    if tf:
        yield from attempt("releases", releases)
