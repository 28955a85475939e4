"""The volume in which the driver keeps the kernels that it compiles for a card.

Compiling takes up to half an hour on a card that is newer than the release. Only the health check
waits for that long, so the containers that come after it must find its work. Each run has a volume
of its own, or else a stranger's script could leave code there for a later run to execute.
"""

import secrets
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from docker import DockerClient

from tfrepro.errors import HarnessError
from tfrepro.execution.backends.docker import containers, engine

FOLDER = PurePosixPath("/gpu-kernels")
_LABEL = "tfrepro.kernels"


class KernelVolume:
    """One run's volume. It exists from the first `prepare` until `remove`."""

    def __init__(self, client: DockerClient) -> None:
        self._client = client
        self.name = f"{containers.NAME_PREFIX}kernels-{secrets.token_hex(6)}"

    def mounted(self) -> dict[str, Any]:
        """Make the options that give a container the volume."""
        return {"volumes": {self.name: {"bind": str(FOLDER), "mode": "rw"}}}

    def prepare(self, base: str) -> None:
        """Create the volume for workers to write in. It belongs to root, and they run as nobody."""
        self._client.volumes.create(self.name, labels={_LABEL: ""})
        options = self.mounted()
        options |= {"user": "0", "network_mode": "none", "log_config": containers.LOGGED}
        command = ["chmod", "1777", str(FOLDER)]
        with containers.created(self._client, "kernels", base, command, **options) as container:
            status, output = containers.run(self._client, container)
        if status:
            raise HarnessError(
                f"the volume for compiled kernels cannot be written: {output.strip()[:200]};"
                " check that the engine lets root in a container change a volume"
            )

    def remove(self) -> None:
        """Delete the volume. An error here must not hide the run's results."""
        with suppress(*engine.errors()):
            self._client.api.remove_volume(self.name)


def remove_abandoned(client: DockerClient) -> None:
    """Delete the volumes that killed runs have left. The engine refuses one that is in use."""
    for volume in client.volumes.list(filters={"label": _LABEL}):
        with suppress(*engine.errors()):
            volume.remove()
