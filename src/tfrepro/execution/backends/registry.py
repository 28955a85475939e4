"""Backends by name."""

from tfrepro.execution.backends.base import Backend
from tfrepro.execution.backends.head_start import HeadStart
from tfrepro.execution.backends.local import LocalBackend
from tfrepro.formats import Device
from tfrepro.planning.cells import DEFAULT_MEMORY_MB


def open_backend(
    name: str,
    device: Device = "cpu",
    *,
    drop_envs: bool = False,
    memory_mb: int = DEFAULT_MEMORY_MB,
    head_start: HeadStart | None = None,
) -> Backend:
    if name == "docker":
        # The SDK is slow to import.
        from tfrepro.execution.backends.docker.backend import DockerBackend

        return DockerBackend(device, memory_mb)
    return LocalBackend(keep_downloads=not drop_envs, head_start=head_start)
