"""What a user asks of `run` or `bisect`, from the command line or from Python."""

from collections.abc import Sequence
from dataclasses import dataclass

from tfrepro.errors import InputError
from tfrepro.execution.backends.own import OwnPython
from tfrepro.execution.session import Session
from tfrepro.formats import BackendName
from tfrepro.planning.cells import Options
from tfrepro.project.suite import Suite


@dataclass(frozen=True)
class Request:
    """The scripts, the releases, and where to run them. The fields are named after the flags."""

    targets: Sequence[str]
    tf: str | None
    options: Options
    backend: BackendName = "local"
    jobs: int | None = None
    check: bool = False
    shard: str | None = None
    resume: bool = False
    drop_envs: bool = False

    def session(self, suite: Suite) -> Session:
        """Make the session to run in."""
        options = self.options
        if options.own_python and (self.tf or options.forced or self.backend != "local"):
            raise InputError(
                "--python uses that environment as it is; drop --tf, --with and --backend"
            )
        return Session(
            suite,
            OwnPython(options.own_python) if options.own_python else self.backend,
            device=options.device,
            memory_mb=options.memory_mb,
            drop_envs=self.drop_envs,
            jobs=self.jobs,
        )
