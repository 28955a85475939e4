"""From a recipe to a worker in a checked environment."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Protocol

from tfrepro import files
from tfrepro.environments import platforms
from tfrepro.environments.cuda import Gpu
from tfrepro.environments.locks.format import Lock
from tfrepro.errors import Unavailable, Unresolvable
from tfrepro.execution import health
from tfrepro.execution.backends.base import Backend, Installation
from tfrepro.execution.backends.client import Worker
from tfrepro.execution.health import Health, Unhealthy
from tfrepro.formats import Device
from tfrepro.planning.spec import EnvironmentSpec


class LockSource(Protocol):
    def find(self, spec: EnvironmentSpec) -> Lock | None: ...

    def get(self, spec: EnvironmentSpec) -> Lock: ...


@dataclass(frozen=True)
class Environment:
    spec: EnvironmentSpec
    lock: Lock
    installation: Installation

    def worker(self) -> "closing[Worker]":
        return closing(self.installation.take_worker() or Worker(self.installation.start))


class Lab:
    def __init__(
        self,
        locks: LockSource,
        backend: Backend,
        *,
        device: Device = "cpu",
        drop_envs: bool = False,
        notify: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.locks = locks
        self.backend = backend
        self.device = device
        self.drop_envs = drop_envs
        self._notify = notify
        self._health: dict[str, Health | Unhealthy] = {}
        self._cards: list[Gpu] = []

    def cards(self) -> list[Gpu]:
        """Raises `Unavailable` when there are none."""
        self._cards = self._cards or self.backend.cards()
        return self._cards

    def lock(self, spec: EnvironmentSpec) -> Lock:
        if self.locks.find(spec) is None:
            self._notify(f"resolving {spec.label}")
        try:
            return self.locks.get(spec)
        except Unresolvable:
            if self.backend.platform != platforms.LOCKED and not self.locks.find(spec.base):
                raise Unavailable(
                    f"{spec.base.label} has no wheels for {self.backend.platform};"
                    " run it with --backend docker, or choose a later release"
                ) from None
            raise

    @contextmanager
    def open(self, spec: EnvironmentSpec, lock: Lock | None = None) -> Iterator[Environment]:
        """The recipe's environment, or that of a `lock` put together by other means."""
        if self.device == "gpu":
            self.cards()  # Before gigabytes are downloaded for nothing.
        if lock is None:
            lock = self.lock(spec)
            if not self.backend.has(lock):
                self._notify(f"installing {spec.label}")
        with ExitStack() as stack:
            if self.drop_envs:
                stack.callback(self.backend.drop, lock)
            plainer = spec.base if spec != spec.base else replace(spec, stack=None)
            installing = self.backend.install(lock, self.locks.find(plainer))
            yield Environment(spec, lock, stack.enter_context(installing))

    def health(self, environment: Environment, worker: Worker, *, fork: bool) -> Health:
        """The environment's health; for one with additions, which may break it, its base's."""
        base = environment.spec.base
        if (base_lock := self.lock(base)).digest == environment.lock.digest:
            return self.own_health(environment, worker, fork=fork)
        if base_lock.digest in self._health:
            return self._known_health(base_lock)
        with self.open(base) as opened, opened.worker() as its_worker:
            return self.own_health(opened, its_worker, fork=fork)

    def own_health(self, environment: Environment, worker: Worker, *, fork: bool) -> Health:
        if environment.lock.digest not in self._health:
            try:
                self._health[environment.lock.digest] = self._check(environment, worker, fork)
            except Unhealthy as sickness:
                self._health[environment.lock.digest] = sickness
        return self._known_health(environment.lock)

    def _known_health(self, lock: Lock) -> Health:
        if isinstance(known := self._health[lock.digest], Unhealthy):
            raise Unhealthy(str(known))
        return known

    def _check(self, environment: Environment, worker: Worker, fork: bool) -> Health:
        # A card can be taken away between runs, so its check is never remembered.
        remembered = environment.installation.health_file if self.device == "cpu" else None
        if remembered:
            with suppress(OSError, ValueError):
                return Health.model_validate_json(remembered.read_text())
        found = health.check(worker, environment.spec.label, self.device, fork=fork)
        if found.gpu:
            card = Gpu(found.gpu, self.cards()[0].driver)
            found = found.model_copy(update={"gpu": str(card)})
        if remembered:
            files.write_text(remembered, found.model_dump_json())
        return found
