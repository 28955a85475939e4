"""Reaching the Docker engine, and turning its failures into one line."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import Any

import docker
from docker import DockerClient
from docker.context import ContextAPI
from docker.errors import APIError, DockerException

from tfrepro.environments.network import without_credentials
from tfrepro.errors import HarnessError

PLATFORM = "linux/amd64"
CONNECT_SECONDS = 20
# Saving a layer of several gigabytes is one silent request.
REQUEST_SECONDS = 3600
# sshd drops connections when more than ten are logging in at once.
_connecting = threading.Lock()


def connect() -> DockerClient:
    """The engine that the `docker` command would use."""
    place = address()
    try:
        with _connecting:
            client = docker.from_env(timeout=CONNECT_SECONDS, max_pool_size=64)
    except errors(ValueError) as error:
        raise HarnessError(_why_unreachable(error, place)) from None
    client.api.timeout = REQUEST_SECONDS
    if _is_over_ssh(client):
        # The SDK keeps a connection pool for each URL, and each pool holds one of the ten sessions
        # that sshd allows. So make all URLs share one pool.
        adapter: Any = client.api.get_adapter(client.api.base_url)
        pool_for = adapter.get_connection
        adapter.get_connection = lambda *_: pool_for(client.api.base_url)
    return client


@contextmanager
def for_one_worker(client: DockerClient) -> Iterator[DockerClient]:
    """Give a worker its own connection over SSH, where ten sessions are the limit for each one."""
    with closing(connect()) if _is_over_ssh(client) else nullcontext(client) as own:
        yield own


def _is_over_ssh(client: DockerClient) -> bool:
    return client.api.base_url == "http+docker://ssh"


def errors(*others: type[Exception]) -> tuple[type[Exception], ...]:
    """List the exceptions that talking to an engine can raise, and any `others`."""
    # paramiko is optional, and the SDK has imported it if it is there.
    paramiko = sys.modules.get("paramiko")
    over_ssh = (paramiko.SSHException, EOFError) if paramiko else ()
    return (DockerException, OSError, *over_ssh, *others)


def address() -> str:
    """Say where the engine is, from `DOCKER_HOST` or Docker's context, without credentials."""
    if host := os.environ.get("DOCKER_HOST"):
        return without_credentials(host)
    name = os.environ.get("DOCKER_CONTEXT") or None
    try:
        context = ContextAPI.get_context(name)
    except Exception as error:  # The SDK raises the bare class for a damaged file.
        raise HarnessError(f"cannot read Docker's context: {error}; create it again") from None
    if context is None and name:
        # The SDK would quietly use the default engine instead.
        raise HarnessError(f"Docker has no context '{name}'; choose one from `docker context ls`")
    return without_credentials(str(context.Host)) if context else "the default socket"


@contextmanager
def explained(doing: str) -> Iterator[None]:
    """Turn Docker's errors in the block into a `HarnessError` that says what it was `doing`."""
    try:
        yield
    except APIError as error:
        raise failure(doing, reason(error), "check the engine with `tfrepro doctor`") from None
    except errors() as error:
        if isinstance(error, OSError) and error.filename:
            raise
        raise HarnessError(
            f"{doing} failed: the Docker engine stopped answering; start it, and run again"
        ) from None


def reason(error: APIError) -> str:
    """Give the engine's explanation of an error on one line."""
    return " ".join(str(error.explanation or error).split())


def failure(doing: str, cause: str, remedy: str) -> HarnessError:
    """Make the one-line error for a failed step. A full disk gets its own remedy."""
    if "no space left" in cause.lower():
        cause, remedy = "Docker has no space left", "run `tfrepro image prune`, or add --drop-envs"
    return HarnessError(f"{doing} failed: {without_credentials(cause)[:500]}; {remedy}")


def _why_unreachable(error: Exception, place: str) -> str:
    text = without_credentials(str(error))
    if place.startswith("ssh://") and "Install paramiko" not in text:
        return (
            f"cannot reach Docker at {place}: {text[:300]}; check that `ssh` logs in there"
            " without asking anything, and that `docker version` then works"
        )
    if "Permission denied" in text:
        return (
            f"permission denied on Docker's socket, {place}; add yourself to the 'docker'"
            " group and log in again, or use rootless Docker"
        )
    if "paramiko" in text:
        return f"{place} needs SSH support; pip install 'docker[ssh]'"
    if "Error while fetching server API version" in text and "SSLError" not in text:
        return (
            f"no Docker engine answers at {place}; start Docker, or name another engine with"
            " DOCKER_HOST or `docker context use`"
        )
    return f"cannot use Docker: {text[:300]}; check DOCKER_HOST and `docker context ls`"
