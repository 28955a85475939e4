"""Creating containers, copying files into them, and making sure that they are removed."""

import io
import secrets
import tarfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from docker import DockerClient
from docker.errors import APIError, NotFound
from docker.models.containers import Container
from docker.types import LogConfig, Mount

from tfrepro import processes
from tfrepro.execution.backends.docker import engine

NAME_PREFIX = "tfrepro-"
# These override the engine's default log driver, which may send the logs elsewhere.
LOGGED = LogConfig(type="json-file")
UNLOGGED = LogConfig(type="none")


@contextmanager
def created(
    client: DockerClient,
    purpose: str,
    image: str,
    command: Sequence[str],
    *,
    folder: str | None = None,
    files: Mapping[str, bytes] = {},
    **options: Any,
) -> Iterator[Container]:
    """A container, not yet started, that is gone when the block ends.

    `files` lie in `folder`, a volume that goes with the container and that no commit includes.
    """
    name = f"{NAME_PREFIX}{purpose}-{secrets.token_hex(6)}"
    try:
        container = client.containers.create(
            image,
            list(command),
            name=name,
            platform=engine.PLATFORM,
            entrypoint=[],
            mounts=[Mount(folder, None)] if folder else [],
            # These would put the user's proxy, with its password, in the container and its image.
            use_config_proxy=False,
            **options,
        )
        if folder:
            container.put_archive(folder, _archive(files))
        yield container
    finally:
        # By name, since an interrupt may come before the engine has told us the id.
        remove(client, name)


def run(client: DockerClient, container: Container) -> tuple[int, str]:
    """Start a container that was created with `LOGGED`; return its status and its last output."""
    container.start()
    with processes.stoppable(lambda: remove(client, container.name or "")):
        status = container.wait()["StatusCode"]
    return status, container.logs(tail=200).decode(errors="replace")


def remove(client: DockerClient, name: str) -> None:
    """Stop and delete a container and its volumes, ignoring any error from Docker."""
    # With the engine gone there is nothing more to try, and an earlier error says so.
    with suppress(*engine.errors()):
        try:
            client.api.remove_container(name, force=True, v=True)
        except NotFound:
            return
        except APIError:
            # Another thread, or the engine itself, has begun to remove it.
            client.api.wait(name, condition="removed", timeout=60)


def _archive(files: Mapping[str, bytes]) -> bytes:
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), 0o444
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()
