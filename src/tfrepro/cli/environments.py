"""`tfrepro envs`: the environments in the cache."""

import shutil
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tfrepro.cli import options
from tfrepro.environments.locks.store import Locks
from tfrepro.environments.releases import find_releases
from tfrepro.errors import InputError

if TYPE_CHECKING:
    from tfrepro.project.suite import Suite

commands = typer.Typer()
envs = typer.Typer(rich_markup_mode=None)
commands.add_typer(envs, name="envs")


@envs.callback(invoke_without_command=True)
def list_environments(context: typer.Context, json: options.Json = False) -> None:
    """List the cached environments with their sizes, or prune or export them."""
    if context.invoked_subcommand:
        return
    from tfrepro import cache
    from tfrepro.environments import inventory
    from tfrepro.project.suite import Suite

    labels = _labels(Suite.find())
    found = [
        (labels.get(env.digest, f"{env.tf} (on demand)"), env, inventory.disk_bytes([env.folder]))
        for env in inventory.installed()
    ]
    total = inventory.disk_bytes([cache.root()])
    if json:
        described = [
            {"label": label, "tf": env.tf, "path": str(env.folder), "bytes": size}
            for label, env, size in found
        ]
        options.print_json({"environments": described, "bytes": total})
        return
    for label, env, size in found:
        print(f"{size / 1e9:5.1f} GB  {env.folder.name:26} {label}")
    print(f"{total / 1e9:5.1f} GB  in all, with downloads and shared files, in {cache.root()}")


@envs.command()
def prune(
    tf: Annotated[
        str | None, Option("--tf", metavar="SPEC", help="Remove these releases' environments.")
    ] = None,
    everything: Annotated[bool, Option("--all", help="Remove every environment.")] = False,
) -> None:
    """Remove downloads, and the environments that the suite has no use for."""
    from tfrepro import cache, versions
    from tfrepro.environments import inventory, pool, uv
    from tfrepro.project.matrix.selection import expand
    from tfrepro.project.suite import Suite

    suite, installed = Suite.find(), inventory.installed()
    if everything:
        doomed = installed
    elif tf:
        chosen = expand(suite.matrix, tf)
        doomed = [env for env in installed if {env.tf, versions.column(env.tf)} & set(chosen)]
    else:
        labels = _labels(suite)
        doomed = [env for env in installed if env.digest not in labels]
    before = inventory.disk_bytes([cache.folder()])
    removed, busy = inventory.remove(env.folder for env in doomed)
    busy += inventory.remove(inventory.abandoned_builds())[1]
    # An environment's files are only freed once their links in the download cache go too.
    uv.run("cache", "clean", doing="removing downloads")
    if everything and not busy:
        for name in ("pythons", "uv-pythons", pool.NAME, "logs"):
            shutil.rmtree(cache.root() / name, ignore_errors=True)
    freed = max(0, before - inventory.disk_bytes([cache.root()]))
    kept = f"; kept {busy} that a run is using" if busy else ""
    print(
        f"Removed {removed} of {len(installed)} environments, freeing {freed / 1e9:.1f} GB{kept}."
    )


@envs.command()
def export(
    tf: Annotated[str, Argument(metavar="RELEASE", help="Such as 2.8 or 2.8.0.")],
    device: options.DeviceName = "cpu",
    companions: Annotated[
        bool, Option("--companions", help="Include keras-tuner, Hub and tf-keras.")
    ] = False,
) -> None:
    """Print requirements that install a working release, as it stood in its day."""
    from tfrepro.environments import platforms
    from tfrepro.formats import package_name
    from tfrepro.planning.spec import EnvironmentSpec
    from tfrepro.project.suite import Suite

    suite, platform = Suite.find(), platforms.current()
    releases = find_releases(suite, tf, platform)
    if len(releases) != 1:
        raise InputError(f"'{tf}' is {len(releases)} releases; export one at a time")
    spec = EnvironmentSpec(releases[0], releases[0].python, "cuda" if device == "gpu" else "cpu")
    lock = Locks(suite, platform).get(spec)
    # Some companions ask for `tensorflow`, which pip would unpack over `tensorflow-cpu`.
    left_out = set(map(package_name, (*suite.matrix.companions, *spec.release.pins)))
    flags = "--no-deps " if companions else ""
    print(f"# TensorFlow {spec.release.tf} for Python {spec.python} on {platform}.")
    print(f"# Install with: python{spec.python} -m pip install {flags}-r requirements.txt")
    for pin in lock.pins:
        if companions or pin.name not in left_out:
            print(pin)


def _labels(suite: "Suite") -> dict[str, str]:
    """A name for each lock that the suite uses on this machine, by its digest."""
    from tfrepro.environments import platforms
    from tfrepro.workflows.locking import wanted_locks

    locks = Locks(suite, platforms.current())
    specs = reversed(wanted_locks(suite, suite.matrix.releases).values())
    return {lock.digest: spec.label for spec in specs if (lock := locks.find(spec))}
