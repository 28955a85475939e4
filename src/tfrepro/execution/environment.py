"""An installed environment, with the warm workers that run trials in it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from tfrepro.environments.locks.format import Lock
from tfrepro.execution import health, secrets
from tfrepro.execution.backends.base import Installation
from tfrepro.execution.backends.client import OnProgress, Worker
from tfrepro.execution.logs import Logs
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.worker.protocol import Ending, Observation, Trial

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Environment:
    """Made by `Session.environment`. Several threads may run trials in it at once."""

    spec: EnvironmentSpec
    lock: Lock
    installation: Installation
    logs: Logs
    # Takes this environment, and whether the check may run in a fork.
    check_health: Callable[["Environment", bool], health.Health]
    _idle: list[Worker] = field(default_factory=list)

    def run(
        self,
        trial: Trial,
        name: str = "trial",
        *,
        checked: bool = True,
        on_progress: OnProgress | None = None,
    ) -> Observation:
        """Run a trial whose result counts, and save its output as a log called `name`.

        The health check comes first, unless `checked` is False. A trial on the GPU must show that
        it had a working GPU.
        """
        if checked:
            self.check_health(self, trial.fork)
        seen = self.observe(trial, name, on_progress)
        if seen.forked and seen.ending not in (Ending.FINISHED, Ending.RAISED):
            # Forking may itself cause a crash or a hang, so try again in a fresh process.
            seen = self.observe(replace(trial, fork=False), name)
        if trial.device == "gpu":
            health.require_gpu_use(seen, self.observe, self.spec.label)
        return seen

    def observe(
        self, trial: Trial, name: str = "check", on_progress: OnProgress | None = None
    ) -> Observation:
        """Run a trial on an idle worker, or a new one, with no check before or after."""
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = Worker(self.installation.start)
        try:
            seen = secrets.masked(worker.run(trial, on_progress), secrets.secrets_of(trial))
        finally:
            self._idle.append(worker)
        label = self.spec.label
        path = self.logs.save(label, name, seen.output)
        log.debug("%s on %s: %s in %.1f s: %s", name, label, seen.ending.value, seen.seconds, path)
        return replace(seen, log=path)

    def close(self) -> None:
        """Stop the workers."""
        while self._idle:
            self._idle.pop().close()
