"""Install environments, check that they work, and run trials in them."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from tfrepro import files, processes
from tfrepro.environments import cards, platforms
from tfrepro.environments.cuda import Gpu
from tfrepro.environments.locks.format import Lock
from tfrepro.environments.locks.store import Locks
from tfrepro.environments.plain_install import PlainInstalls
from tfrepro.errors import HarnessError, Unavailable, Unresolvable
from tfrepro.execution import health, trial_cache
from tfrepro.execution.backends.base import Backend
from tfrepro.execution.backends.local import LocalBackend
from tfrepro.execution.backends.own import OwnPython
from tfrepro.execution.environment import Environment
from tfrepro.execution.health import Health, Unhealthy
from tfrepro.execution.logs import Logs
from tfrepro.formats import BackendName, Device
from tfrepro.planning.options import DEFAULT_MEMORY_MB
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.suite import Suite
from tfrepro.worker import confining
from tfrepro.worker.protocol import Trial

T = TypeVar("T")
R = TypeVar("R")
log = logging.getLogger(__name__)


class Session:
    """One command's use of a backend. Leaving the block stops all that it has started.

    with Session(suite) as session, session.environment(spec) as environment:
        seen = environment.run(Trial(Command(["python", "train.py"]), files, ["model.h5"]))
    """

    def __init__(
        self,
        suite: Suite,
        backend: BackendName | OwnPython = "local",
        *,
        device: Device = "cpu",
        memory_mb: int = DEFAULT_MEMORY_MB,
        drop_envs: bool = False,
        jobs: int | None = None,
    ) -> None:
        processes.refuse_on_windows()
        self.suite = suite
        self.backend: Backend
        if backend == "docker":
            from tfrepro.execution.backends.docker.backend import DockerBackend  # Slow to import.

            self.backend = DockerBackend(device, memory_mb)
        elif isinstance(backend, OwnPython):
            self.backend = backend
        else:
            self.backend = LocalBackend(keep_downloads=not drop_envs)
        self.platform = self.backend.platform
        self.locks = backend if isinstance(backend, OwnPython) else Locks(suite, self.platform)
        self.device = device
        # TensorFlow takes all of a GPU's memory, which would starve a second script.
        self.jobs = jobs or (1 if device == "gpu" else processes.how_many_fit())
        self.logs = Logs()
        self.cancellation = processes.Cancellation()
        self.plain_installs = PlainInstalls(self.platform, self.cancellation)
        self._drop_envs = drop_envs
        self._health: dict[str, Health | Unhealthy] = {}
        self._temporary: set[Lock] = set()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.cancellation.cancel()
        for lock in self._temporary:
            self.backend.drop(lock)
        self.backend.close()

    @cached_property
    def gpus(self) -> list[Gpu]:
        """The GPUs that a trial would get. Raises `Unavailable` when there are none."""
        found = self.backend.gpus()
        if doubt := cards.doubt(found):
            log.warning("note: %s", doubt)
        return found

    @cached_property
    def can_confine(self) -> bool:
        """Whether a trial's writes can be limited to its folder. A container needs no limit."""
        return self.backend.name != "docker" and confining.is_available()

    def lock(self, spec: EnvironmentSpec) -> Lock:
        """Find or resolve an environment's lock."""
        if self.locks.find(spec) is None:
            log.info("resolving %s", spec.label)
        try:
            return self.locks.get(spec)
        except Unresolvable:
            if self.platform != platforms.LOCKED and not self.locks.find(spec.base):
                raise Unavailable(
                    f"{spec.base.label} has no wheels for {self.platform};"
                    " run it with --backend docker, or choose a later release"
                ) from None
            raise

    @contextmanager
    def environment(
        self, spec: EnvironmentSpec, lock: Lock | None = None, *, own_health: bool = False
    ) -> Iterator[Environment]:
        """Open the environment of `spec`, or of a custom `lock`, such as one that `bisect` mixes.

        An environment with a custom lock is deleted when the session ends, unless it existed
        before.

        The health check normally runs in the base environment, because a forced package may break
        TensorFlow on purpose. With a custom lock or `own_health`, it runs in this environment.
        """
        if self.device == "gpu":
            self._check_card(spec, lock)
        check = self._own_health if lock or own_health else self._base_health
        if lock is None:
            lock = self.lock(spec)
            if not self.backend.has(lock):
                log.info("installing %s", spec.label)
        elif not self.backend.has(lock):
            self._temporary.add(lock)
        with ExitStack() as stack:
            if self._drop_envs:
                stack.callback(self.backend.drop, lock)
            similar = self.locks.find(spec.base if spec != spec.base else replace(spec, stack=None))
            installed = stack.enter_context(self.backend.install(lock, similar))
            yield stack.enter_context(closing(Environment(spec, lock, installed, self.logs, check)))

    def cached_trials(self, lock: Lock, trial: Trial, outside: str = "") -> Path:
        """Name the place in the trial cache for this trial in this environment."""
        return trial_cache.path_for(self.backend.name, lock, trial, outside)

    def map(self, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Do `work` for several items side by side. An error or an interrupt stops them all."""
        with ThreadPoolExecutor(self.jobs, initializer=self.cancellation.cover_thread) as pool:
            try:
                return list(pool.map(work, items))
            except BaseException:
                self.cancellation.cancel()
                raise

    def _check_card(self, spec: EnvironmentSpec, lock: Lock | None) -> None:
        """Raise if there is no GPU that the release can use, before gigabytes are downloaded."""
        gpus = self.gpus
        # The user's own TensorFlow may have been built for other cards than the usual wheel.
        if isinstance(self.backend, OwnPython):
            return
        if reason := cards.why_unusable(lock or self.lock(spec.base), gpus):
            raise HarnessError(
                f"{spec.release.tf} cannot use this GPU: {reason};"
                " `tfrepro doctor --device gpu` names the releases that can"
            )

    def _base_health(self, environment: Environment, fork: bool) -> Health:
        """If packages are overridden, the health check runs on the unmodified environment."""
        base = environment.spec.base
        lock = self.lock(base)
        if lock.digest == environment.lock.digest:
            return self._own_health(environment, fork)
        known = self._health.get(lock.digest)
        if isinstance(known, Health):
            return known
        with self.environment(base) as opened:
            return self._own_health(opened, fork)

    def _own_health(self, environment: Environment, fork: bool) -> Health:
        name = environment.lock.digest
        if name not in self._health:
            try:
                self._health[name] = self._check(environment, fork)
            except Unhealthy as error:
                self._health[name] = error
        known = self._health[name]
        if isinstance(known, Unhealthy):
            raise Unhealthy(str(known))
        return known

    def _check(self, environment: Environment, fork: bool) -> Health:
        # A GPU can be taken away between runs, so its check is never remembered.
        remembered = environment.installation.health_file if self.device == "cpu" else None
        if remembered:
            with suppress(OSError, ValueError):
                return Health.model_validate_json(remembered.read_text())
        found = health.check(environment.observe, environment.spec.label, self.device, fork=fork)
        if remembered:
            files.write_text(remembered, found.model_dump_json())
        gpu = str(Gpu(found.gpu, self.gpus[0].driver)) if found.gpu else None
        return Health(python=found.python, gpu=gpu)
