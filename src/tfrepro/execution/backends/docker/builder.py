"""Building an image: run a layer's script in a container, and commit the result.

The SDK reaches only Docker's old builder, which has no secrets: it would keep the user's settings
in a cached layer, and need a second copy of the environment to leave them out of the image.
"""

import os
import re

from docker import DockerClient
from docker.errors import APIError, ImageNotFound, NotFound

from tfrepro.errors import HarnessError
from tfrepro.execution.backends.docker import containers, engine, settings
from tfrepro.execution.backends.docker.layers import BUILD_FOLDER, TAG_LABEL, Layer

DEFAULT_BASE = "debian:bookworm-slim"


def base_name() -> str:
    """Name the image to build on: `TFREPRO_BASE_IMAGE` if it is set, or else the default."""
    return os.environ.get("TFREPRO_BASE_IMAGE") or DEFAULT_BASE


def image_id(client: DockerClient, name: str) -> str | None:
    """Get an image's id, or None if it is missing or is not for amd64, as our locks are."""
    try:
        found = client.images.get(name).attrs
    except ImageNotFound:
        return None
    is_usable = found["Architecture"] == "amd64" or _also_has_amd64(client, name)
    return str(found["Id"]) if is_usable else None


def _also_has_amd64(client: DockerClient, name: str) -> bool:
    """The containerd store keeps several platforms under one name, and describes the native one.

    Asking for a container works on every engine; inspecting by platform takes Docker 28.1.
    """
    try:
        with containers.created(client, "platform", name, ["true"]):
            return True
    except NotFound:
        return False


def base_id(client: DockerClient) -> str:
    """The base image, pulled unless the engine has it."""
    name, cause = base_name(), "it has no image for amd64"
    try:
        if found := image_id(client, name):
            return found
        for step in client.api.pull(name, platform=engine.PLATFORM, stream=True, decode=True):
            cause = step.get("error", cause)
        if found := image_id(client, name):
            return found
    except APIError as error:
        cause = engine.reason(error)
    raise engine.failure(
        f"pulling the base image {name}",
        cause,
        "check the network and `docker login`, or name another in TFREPRO_BASE_IMAGE",
    )


def build(client: DockerClient, layer: Layer, below: str) -> None:
    """Run the layer's script on the image `below`, and save the result under the layer's tag."""
    script = f"{BUILD_FOLDER}/{layer.script}"
    doing = f"building the image of {layer.title}"
    with (
        engine.explained(doing),
        containers.created(
            client,
            "build",
            below,
            # The settings must not outlast the script, even if the harness is killed meanwhile.
            ["sh", "-c", f'sh {script}; status=$?; rm -rf {BUILD_FOLDER}/settings; exit "$status"'],
            folder=BUILD_FOLDER,
            files=layer.context(),
            user="root",
            labels={TAG_LABEL: layer.tag},
            network_mode=settings.build_network(),
            log_config=containers.LOGGED,
        ) as container,
    ):
        status, output = containers.run(client, container)
        if status:
            raise _failure(doing, status, output)
        repository, _, tag = layer.tag.partition(":")
        container.commit(repository, tag, changes="\n".join(layer.instructions))


def _failure(doing: str, status: int, output: str) -> HarnessError:
    start = re.search(r"^\s*(error:|ERROR:|E:|×)", output, re.MULTILINE)
    message = output[start.end() :] if start else output.strip().rpartition("\n")[2]
    return engine.failure(
        doing,
        " ".join(re.sub(r"[×├╰│─▶]", " ", message).split()) or f"exit status {status}",
        "check your index settings with `tfrepro doctor`, that the base is a Debian or an Ubuntu,"
        " and that containers have a network (or set TFREPRO_BUILD_NETWORK=host)",
    )
