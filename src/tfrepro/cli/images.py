"""`tfrepro image`: the Docker images, without running anything in them."""

import os
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tfrepro.cli import options
from tfrepro.environments.locks.store import Locks
from tfrepro.environments.releases import find_releases
from tfrepro.errors import InputError

if TYPE_CHECKING:
    from tfrepro.formats import Device
    from tfrepro.planning.spec import EnvironmentSpec
    from tfrepro.project.suite import Suite

commands = typer.Typer()
image = typer.Typer(
    help="Build, list or prune the Docker images, or write what `docker build` needs.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
commands.add_typer(image, name="image")


@image.command()
def build(tf: options.Releases = None, device: options.DeviceName = "cpu") -> None:
    """Build the images that are missing, and print each release's tag. Needs no GPU."""
    from tfrepro.execution.backends.docker.backend import DockerBackend
    from tfrepro.execution.session import Lab
    from tfrepro.project.suite import Suite
    from tfrepro.render.progress import Progress

    suite = Suite.find()
    specs = _specs(suite, tf, device)
    backend = DockerBackend()
    lab = Lab(Locks(suite), backend, notify=Progress().note)
    for spec in specs:
        with lab.open(spec) as environment:
            print(backend.tag(environment.lock), flush=True)


@image.command()
def context(
    tf: Annotated[str, Argument(metavar="RELEASE", help="Such as 2.8 or 2.8.0.")],
    folder: Annotated[Path, Argument(metavar="FOLDER", help="A new or empty folder.")],
    device: options.DeviceName = "cpu",
) -> None:
    """Write a release's Dockerfile and its context, and print the command that builds it."""
    from tfrepro.execution.backends.docker import builder, layers, settings
    from tfrepro.project.suite import Suite

    suite = Suite.find()
    specs = _specs(suite, tf, device)
    if len(specs) != 1:
        raise InputError(f"'{tf}' is {len(specs)} releases; a context holds one")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: is not an empty folder; name a new one")
    lock, base = Locks(suite).get(specs[0]), builder.base_name()
    contents = layers.whole_context(lock, base)
    folder.mkdir(parents=True, exist_ok=True)
    # It may hold passwords.
    (folder / "settings").mkdir(mode=0o700)
    for name, data in contents.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)

    command = ["docker", "build", "--platform=linux/amd64", f"--build-arg=BASE={base}"]
    if network := settings.build_network():
        command.append(f"--network={network}")
    print(shlex.join([*command, f"--tag=tensorflow:{lock.tf}-{device}", os.path.abspath(folder)]))


@image.command("list")
def list_images(json: options.Json = False) -> None:
    """List tfrepro's images, each with the size of its own layer."""
    from tfrepro.execution.backends.docker import engine, images

    found = images.installed(engine.connect())
    if json:
        options.print_json({"images": [asdict(each) for each in found]})
        return
    for each in found:
        print(f"{each.bytes / 1e9:5.1f} GB  {each.tag}")
    print(f"{sum(each.bytes for each in found) / 1e9:5.1f} GB  in all")


@image.command()
def prune(
    tf: Annotated[
        str | None, Option("--tf", metavar="SPEC", help="Remove these releases' images.")
    ] = None,
    everything: Annotated[bool, Option("--all", help="Remove every image of tfrepro's.")] = False,
) -> None:
    """Remove the images that the suite has no use for on the present base."""
    from tfrepro import versions
    from tfrepro.execution.backends.docker import engine, images
    from tfrepro.project.matrix.selection import expand
    from tfrepro.project.suite import Suite
    from tfrepro.workflows.locking import wanted_locks

    suite = Suite.find()
    chosen = set(expand(suite.matrix, tf)) if tf else set()
    client = engine.connect()
    doomed = installed = images.installed(client)
    if tf and not everything:
        doomed = [i for i in installed if i.tf and {i.tf, versions.column(i.tf)} & chosen]
    elif not everything:
        locks = map(Locks(suite).find, wanted_locks(suite, suite.matrix.releases).values())
        current = images.current_tags(client, filter(None, locks))
        doomed = [each for each in installed if each.tag not in current]
    images.remove_abandoned_builds(client)
    removed, busy = images.remove(client, (each.tag for each in doomed))
    kept = f"; kept {busy} in use" if busy else ""
    print(f"Removed {removed} of {len(installed)} images{kept}.")


def _specs(suite: "Suite", tf: str | None, device: "Device") -> list["EnvironmentSpec"]:
    from tfrepro.planning.spec import EnvironmentSpec

    return [
        EnvironmentSpec(r, r.python, "cuda" if device == "gpu" else "cpu")
        for r in find_releases(suite, tf)
    ]
