"""Asking the engine for a GPU."""

import os
from typing import Any

from docker import DockerClient
from docker.errors import APIError
from docker.types import DeviceRequest

from tfrepro.environments import cuda
from tfrepro.errors import Unavailable
from tfrepro.execution.backends.docker import containers, engine


def request() -> dict[str, Any]:
    """Options for a container that gets the cards of CUDA_VISIBLE_DEVICES, or else all."""
    chosen = os.environ.get("CUDA_VISIBLE_DEVICES")
    which: dict[str, Any] = {"device_ids": chosen.split(",")} if chosen else {"count": -1}
    return {"device_requests": [DeviceRequest(capabilities=[["gpu"]], **which)]}


def available(client: DockerClient, base: str) -> list[cuda.Gpu]:
    """What a container is given. Some engines accept the request and then give it nothing."""
    cuda.refuse_if_hidden()
    options: dict[str, Any] = request() | {"network_mode": "none", "log_config": containers.LOGGED}
    try:
        with containers.created(client, "gpu", base, cuda.LIST_GPUS, **options) as container:
            status, output = containers.run(client, container)
    except APIError as error:
        status, output = 1, engine.reason(error)
    if status or not (found := cuda.parse_gpus(output)):
        raise Unavailable(
            f"Docker has no GPU to give ({' '.join(output.split())[:200]}); it needs an"
            " NVIDIA card, its driver and the NVIDIA Container Toolkit"
        )
    return found
