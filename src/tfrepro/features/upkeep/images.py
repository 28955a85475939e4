"""Looking after the Docker images: building, pruning, and writing a context for `docker build`."""

from collections.abc import Iterator
from pathlib import Path

from tfrepro import versions
from tfrepro.environments.locks.store import Locks
from tfrepro.environments.releases import find_release, find_releases
from tfrepro.errors import InputError
from tfrepro.execution.backends.docker import builder, engine, images, kernels, layers, settings
from tfrepro.execution.backends.docker.backend import DockerBackend
from tfrepro.execution.session import Session
from tfrepro.features.upkeep.caches import Pruned
from tfrepro.features.upkeep.locking import used_locks
from tfrepro.formats import Device
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.matrix.selection import expand
from tfrepro.project.suite import Suite


def build(suite: Suite, tf: str | None, device: Device) -> Iterator[str]:
    """Build the images that are missing, and yield each release's tag."""
    releases = find_releases(suite, tf)
    with Session(suite, "docker") as session:
        assert isinstance(session.backend, DockerBackend)
        for release in releases:
            with session.environment(EnvironmentSpec.plain(release, device)) as environment:
                yield session.backend.tag(environment.lock)


def write_context(suite: Suite, tf: str, folder: Path, device: Device) -> list[str]:
    """Write a release's Dockerfile with all that it copies; return the command that builds it."""
    spec = EnvironmentSpec.plain(find_release(suite, tf), device)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: is not an empty folder; name a new one")
    lock, base = Locks(suite).get(spec), builder.base_name()
    contents = layers.whole_context(lock, base)
    # The index settings may hold passwords, so only the user may read this folder.
    (folder / "settings").mkdir(mode=0o700, parents=True)
    for name, data in contents.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    command = ["docker", "build", "--platform=linux/amd64", f"--build-arg=BASE={base}"]
    if network := settings.build_network():
        command.append(f"--network={network}")
    return [*command, f"--tag=tensorflow:{lock.tf}-{device}", str(folder.absolute())]


def installed() -> list[images.Image]:
    """List tfrepro's images."""
    return images.installed(engine.connect())


def prune(suite: Suite, tf: str | None, everything: bool) -> Pruned:
    """Remove the images chosen: by default, those the suite does not use on the present base."""
    chosen = expand(suite.matrix, tf) if tf else []
    client = engine.connect()
    found = images.installed(client)
    if everything:
        unwanted = found
        kernels.remove_abandoned(client)
    elif tf:
        unwanted = [image for image in found if image.tf and versions.is_among(image.tf, chosen)]
    else:
        current = images.current_tags(client, (lock for lock, _ in used_locks(suite)))
        unwanted = [image for image in found if image.tag not in current]
    images.remove_abandoned_builds(client)
    removed, busy = images.remove(client, (image.tag for image in unwanted))
    return Pruned(removed, len(found), busy)
