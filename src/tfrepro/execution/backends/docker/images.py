"""The images that tfrepro has built: listing them, and removing those that no run is using."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from docker import DockerClient
from docker.errors import APIError, NotFound

from tfrepro import cache
from tfrepro.environments import folders
from tfrepro.environments.locks.format import Lock
from tfrepro.execution.backends.docker import builder, containers, engine, layers
from tfrepro.execution.backends.docker.layers import LABEL, REPOSITORY, TAG_LABEL


@dataclass(frozen=True)
class Image:
    """One tagged image that tfrepro has built, with its size on disk."""

    tag: str
    # Both are empty for an image that holds only a Python.
    tf: str
    digest: str
    # The size of its own layer, without its parent images.
    bytes: int


def folder_for(tag: str) -> Path:
    """Name the cache folder for an image's health check. Locking the folder locks the image."""
    return cache.root() / "images" / tag.partition(":")[2]


def installed(client: DockerClient) -> list[Image]:
    """List the images that tfrepro has built, in order of tag."""
    with engine.explained("listing images"):
        everything = {image["Id"]: image for image in client.api.images(all=True)}
    found = []
    for image in everything.values():
        labels = image["Labels"] or {}
        digest = labels.get(LABEL)
        size = image["Size"] - everything.get(image["ParentId"], {}).get("Size", 0)
        for listed in image["RepoTags"] or ():
            # Podman gives names in full.
            tag = listed.removeprefix("docker.io/library/").removeprefix("localhost/")
            repository, _, name = tag.rpartition(":")
            # A user's image that is built on one of ours has its labels, but not the tag in them.
            is_ours = repository == REPOSITORY and labels.get(TAG_LABEL, tag) == tag
            if is_ours and digest is not None:
                found.append(Image(tag, name.partition("-")[0] if digest else "", digest, size))
    return sorted(found, key=lambda image: image.tag)


def current_tags(client: DockerClient, locks: Iterable[Lock]) -> set[str]:
    """The tags that a run would use for these locks; none while the base image is absent."""
    with engine.explained("looking for the base image"):
        if not (base := builder.image_id(client, builder.base_name())):
            return set()
    return {
        layer.tag
        for lock in locks
        for layer in (layers.python_layer(lock.python, base), layers.lock_layer(lock, base))
    }


def remove(client: DockerClient, tags: Iterable[str]) -> tuple[int, int]:
    """Remove images. Return how many were removed, and how many were kept because they are in use.

    The parent of another image loses only its tag, and is deleted along with that image.
    """
    with engine.explained("removing images"):
        removed = [_remove(client, tag) for tag in tags]
    return removed.count(True), removed.count(False)


def remove_abandoned_builds(client: DockerClient) -> None:
    """Remove the containers of builds that finished after their tfrepro process was killed."""
    name = f"^/?{containers.NAME_PREFIX}build-[0-9a-f]{{12}}$"
    filters = {"name": name, "label": TAG_LABEL, "status": "exited"}
    with engine.explained("removing containers"):
        for container in client.api.containers(all=True, filters=filters):
            # One that has just ended is being committed, and its run holds the image's lock.
            tag = container["Labels"][TAG_LABEL]
            with suppress(BlockingIOError), folders.unused(folder_for(tag)):
                containers.remove(client, container["Id"])


def _remove(client: DockerClient, tag: str) -> bool:
    try:
        with folders.unused(folder_for(tag)), suppress(NotFound):
            client.api.remove_image(tag)
    except BlockingIOError:
        return False
    except APIError as error:
        if error.status_code != 409:
            raise
        return False
    return folders.remove(folder_for(tag))
