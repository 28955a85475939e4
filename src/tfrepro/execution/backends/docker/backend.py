"""The Docker backend: an image for each lock, and a container for each worker."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial

from tfrepro.environments import cuda, folders, platforms
from tfrepro.environments.cuda import Gpu
from tfrepro.environments.locks.format import Lock
from tfrepro.errors import HarnessError
from tfrepro.execution.backends.base import Installation
from tfrepro.execution.backends.docker import builder, engine, gpus, images, kernels, layers
from tfrepro.execution.backends.docker.channel import ContainerChannel, confinement
from tfrepro.formats import Device
from tfrepro.planning.options import DEFAULT_MEMORY_MB


class DockerBackend:
    """A backend that builds environments as images and runs workers in containers."""

    name = "docker"
    # Also on a Mac, where the old releases have no other wheels.
    platform = platforms.LOCKED

    def __init__(self, device: Device = "cpu", memory_mb: int = DEFAULT_MEMORY_MB) -> None:
        self.client = engine.connect()
        with engine.explained("looking for the base image"):
            self._base = builder.base_id(self.client)
        self._options = confinement(memory_mb)
        self._kernels: kernels.KernelVolume | None = None
        self._variables: dict[str, str] = {}
        if device == "gpu":
            self._kernels = kernels.KernelVolume(self.client)
            self._options |= gpus.request() | self._kernels.mounted()
            self._variables = cuda.kernel_cache(kernels.FOLDER)
        # For each image, the images that were built only to be its parent.
        self._built_below: dict[str, list[str]] = {}

    def gpus(self) -> list[Gpu]:
        """List the GPUs that a container gets. Raises `Unavailable` when there are none."""
        with engine.explained("asking for a GPU"):
            return gpus.available(self.client, self._base)

    def tag(self, lock: Lock) -> str:
        """Name the image for a lock on the current base image."""
        return layers.lock_layer(lock, self._base).tag

    def has(self, lock: Lock) -> bool:
        """Say whether the lock's image is already built."""
        return self._exists(self.tag(lock))

    def has_python(self, version: str) -> bool:
        """Say whether that Python's image is already built."""
        return self._exists(layers.python_layer(version, self._base).tag)

    def downloaded(self) -> None:
        """Return None, since each build downloads its own packages."""

    @contextmanager
    def install(self, lock: Lock, similar: Lock | None = None) -> Iterator[Installation]:
        """Build the image if need be, and keep it from being pruned during the block."""
        with self._lock_image(lock, similar) as tag:
            if self._kernels:
                with engine.explained("preparing the volume for compiled kernels"):
                    self._kernels.prepare(self._base)
            env = layers.variables(lock) | self._variables
            start = partial(ContainerChannel, self.client, tag, env, self._options)
            yield Installation(start, images.folder_for(tag) / "health.json")

    def recycle(self, old: Lock, new: Lock) -> None:
        """Remove the image of `old`. That of `new` will be a layer on its base."""
        self.drop(old)

    def drop(self, lock: Lock) -> None:
        """Remove the lock's image, and any built only as its parent, unless they are in use."""
        tag = self.tag(lock)
        # This is clean-up. If the engine has gone, that error must not hide the run's results.
        with suppress(HarnessError):
            images.remove(self.client, [tag, *self._built_below.get(tag, ())])

    def close(self) -> None:
        """Delete the kernels that this run compiled."""
        if self._kernels:
            self._kernels.remove()

    def python_image(self, python: str) -> AbstractContextManager[str]:
        """Build, if need be, the parent image of every environment with this Python."""
        return self._image(layers.python_layer(python, self._base), lambda: nullcontext(self._base))

    def _lock_image(self, lock: Lock, similar: Lock | None = None) -> AbstractContextManager[str]:
        def below() -> AbstractContextManager[str]:
            if similar is None or similar.digest == lock.digest:
                return self.python_image(lock.python)
            if not self.has(similar):
                self._built_below[self.tag(lock)] = [self.tag(similar)]
            return self._lock_image(similar)

        return self._image(layers.lock_layer(lock, self._base), below)

    @contextmanager
    def _image(
        self, layer: layers.Layer, below: Callable[[], AbstractContextManager[str]]
    ) -> Iterator[str]:
        """The layer's tag, built if need be, and kept from being pruned during the block."""
        folder = images.folder_for(layer.tag)
        with folders.in_use(folder):
            with folders.building(folder):
                if not self._exists(layer.tag):
                    # A health check holds for one build only.
                    shutil.rmtree(folder, ignore_errors=True)
                    with (
                        below() as parent,
                        engine.explained(f"building the image of {layer.title}"),
                    ):
                        builder.build(self.client, layer, parent)
            yield layer.tag

    def _exists(self, tag: str) -> bool:
        with engine.explained("looking for an image"):
            return builder.image_id(self.client, tag) is not None
