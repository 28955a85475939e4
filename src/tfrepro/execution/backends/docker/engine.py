"""Reaching the Docker engine, and turning its failures into one line."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import docker
from docker import DockerClient
from docker.context import ContextAPI
from docker.errors import APIError, DockerException

from tfrepro.environments.network import without_credentials
from tfrepro.errors import HarnessError

PLATFORM = "linux/amd64"
GREETING_SECONDS = 20
# Saving a layer of several gigabytes is one silent request.
PATIENCE_SECONDS = 3600


def connect() -> DockerClient:
    """The engine that the `docker` command would use."""
    place = address()
    try:
        client = docker.from_env(timeout=GREETING_SECONDS, max_pool_size=64)
    except (DockerException, OSError, ValueError) as error:
        raise HarnessError(_why_unreachable(error, place)) from None
    client.api.timeout = PATIENCE_SECONDS
    return client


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
    except (DockerException, OSError) as error:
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
