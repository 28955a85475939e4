"""The commands that look after this machine: `doctor`, `envs` and `image`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tfrepro import cache
from tfrepro.cli import options
from tfrepro.cli.options import OUT
from tfrepro.errors import Exit

if TYPE_CHECKING:
    from tfrepro.workflows.caches import Pruned

commands, envs = typer.Typer(), typer.Typer()
image = typer.Typer(help="Build, list or prune the Docker images.", no_args_is_help=True)
commands.add_typer(envs, name="envs", rich_help_panel=options.MACHINE)
commands.add_typer(image, name="image", rich_help_panel=options.MACHINE)

Everything = Annotated[bool, Option("--all", help="Remove every one.")]
_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}


@commands.command(rich_help_panel=options.MACHINE)
def doctor(
    tf: options.Releases = None,
    backend: options.Backend = "local",
    device: options.Device = "cpu",
    drop_envs: options.DropEnvs = False,
    json: options.Json = False,
) -> None:
    """Check that this machine can run repros, and say what to mend.

    With --tf it also builds and checks those releases. With --device gpu that is the CUDA build,
    which needs no GPU but is 2 to 3 GB for each release. Exits 3 when it finds a problem.
    """
    from tfrepro.project.suite import Suite
    from tfrepro.workflows.doctor.job import examine

    findings = []
    for finding in examine(Suite.find(), tf, backend, device, drop_envs):
        findings.append(finding)
        if not json:
            status = (f"{finding.status:<8}", _STYLES[finding.status])
            OUT.say(status, (f"{finding.topic:<13} ", "bold"), finding.text)
    if json:
        options.print_json({"findings": findings})
    if any(finding.status == "problem" for finding in findings):
        raise typer.Exit(Exit.ERROR)


@envs.callback(invoke_without_command=True)
def list_environments(context: typer.Context, json: options.Json = False) -> None:
    """List, prune or export the cached environments."""
    from tfrepro.environments import inventory
    from tfrepro.project.suite import Suite
    from tfrepro.workflows import caches

    if context.invoked_subcommand:
        return
    found, total = caches.cached(Suite.find()), inventory.disk_bytes([cache.root()])
    if json:
        options.print_json({"environments": found, "bytes": total})
    else:
        OUT.table([""] * 3, ([_size(env.bytes), Path(env.path).name, env.label] for env in found))
        OUT.say(f"{_size(total)}  in {cache.root()}, with downloads; shared files count once")


@envs.command("prune")
def prune_environments(tf: options.Releases = None, everything: Everything = False) -> None:
    """Remove downloads, and unused environments or those chosen."""
    from tfrepro.project.suite import Suite
    from tfrepro.workflows import caches

    pruned = caches.prune(Suite.find(), tf, everything)
    _show_pruned(pruned, f"environments, freeing {_size(pruned.freed_bytes).strip()}")


@envs.command()
def export(
    tf: options.Release,
    device: options.Device = "cpu",
    companions: Annotated[
        bool, Option("--companions", help="Include keras-tuner, Hub and tf-keras.")
    ] = False,
) -> None:
    """Print requirements that install a release as it stood in its day."""
    from tfrepro.environments import platforms
    from tfrepro.environments.releases import find_release
    from tfrepro.planning.spec import EnvironmentSpec
    from tfrepro.project.suite import Suite
    from tfrepro.workflows import caches

    suite, platform = Suite.find(), platforms.current()
    spec = EnvironmentSpec.plain(find_release(suite, tf, platform), device)
    pins, flags = caches.exported_pins(suite, spec, companions), "--no-deps " * companions
    print(f"# TensorFlow {spec.release.tf} for Python {spec.python} on {platform}.")
    print(f"# Install with: python{spec.python} -m pip install {flags}-r requirements.txt")
    print(*pins, sep="\n")


@image.command()
def build(tf: options.Releases = None, device: options.Device = "cpu") -> None:
    """Build the missing images, and print their tags. Needs no GPU."""
    from tfrepro.project.suite import Suite
    from tfrepro.workflows import images

    for tag in images.build(Suite.find(), tf, device):
        print(tag, flush=True)


@image.command()
def context(
    tf: options.Release,
    folder: Annotated[Path, Argument(metavar="FOLDER", help="A new or empty folder.")],
    device: options.Device = "cpu",
) -> None:
    """Write a Dockerfile with its context, and print the command to build it."""
    from tfrepro.project.suite import Suite
    from tfrepro.workflows import images

    print(shlex.join(images.write_context(Suite.find(), tf, folder, device)))


@image.command("list")
def list_images(json: options.Json = False) -> None:
    """List tfrepro's images, each with the size of its own layer."""
    from tfrepro.workflows import images

    found = images.installed()
    if json:
        options.print_json({"images": found})
    else:
        total = [_size(sum(each.bytes for each in found)), "in all"]
        OUT.table([""] * 2, [*([_size(each.bytes), each.tag] for each in found), total])


@image.command("prune")
def prune_images(tf: options.Releases = None, everything: Everything = False) -> None:
    """Remove unused images, or those chosen."""
    from tfrepro.project.suite import Suite
    from tfrepro.workflows import images

    _show_pruned(images.prune(Suite.find(), tf, everything), "images")


def _size(count: int) -> str:
    return f"{count / 1e9:5.1f} GB"


def _show_pruned(pruned: "Pruned", what: str) -> None:
    kept = f"; kept {pruned.busy} in use" if pruned.busy else ""
    print(f"Removed {pruned.removed} of {pruned.total} {what}{kept}.")
