"""`tfrepro doctor`."""

import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from tfrepro.cli import options
from tfrepro.environments.locks.store import Locks
from tfrepro.environments.releases import find_releases
from tfrepro.errors import Exit, Unavailable

if TYPE_CHECKING:
    from tfrepro.formats import Device
    from tfrepro.workflows.doctor.finding import Finding

commands = typer.Typer()
_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}


@commands.command()
def doctor(
    tf: Annotated[
        str | None,
        Option("--tf", metavar="SPEC", help="Also build and check these releases' environments."),
    ] = None,
    backend: options.BackendName = "local",
    device: options.DeviceName = "cpu",
    drop_envs: options.DropEnvs = False,
    json: options.Json = False,
) -> None:
    """Check that this machine can run repros, and say what to do where it cannot.

    With --tf and --device gpu it checks the CUDA build, which needs no card but is a download of
    2 to 3 GB for each release. Exits 3 when it finds a problem.
    """
    from tfrepro.render.terminal import Terminal

    out, findings = Terminal(sys.stdout), []
    for finding in _findings(tf, backend, device, drop_envs):
        findings.append(finding)
        if not json:
            status = (f"{finding.status:<8}", _STYLES[finding.status])
            out.say(status, (f"{finding.topic:<13} ", "bold"), finding.text)
    if json:
        options.print_json({"findings": [asdict(finding) for finding in findings]})
    if any(finding.status == "problem" for finding in findings):
        raise typer.Exit(Exit.ERROR)


def _findings(tf: str | None, name: str, device: "Device", drop_envs: bool) -> Iterator["Finding"]:
    from tfrepro.execution.backends.registry import open_backend
    from tfrepro.execution.session import Lab
    from tfrepro.planning.spec import EnvironmentSpec
    from tfrepro.project.matrix.selection import expand
    from tfrepro.project.suite import Suite
    from tfrepro.render.progress import Progress
    from tfrepro.workflows.doctor import environment, machine
    from tfrepro.workflows.doctor.finding import attempt

    suite = Suite.find()

    def open_lab(on: "Device") -> Lab:
        backend = open_backend(name, on, drop_envs=drop_envs, memory_mb=environment.MEMORY_MB)
        locks = Locks(suite, backend.platform)
        return Lab(locks, backend, device=on, drop_envs=drop_envs, notify=Progress().note)

    def environments() -> Iterator["Finding"]:
        lab = open_lab(device)
        if device == "gpu":
            try:
                lab.cards()
            except Unavailable:
                lab = open_lab("cpu")
        for release in find_releases(suite, tf, lab.backend.platform):
            spec = EnvironmentSpec(release, release.python, "cuda" if device == "gpu" else "cpu")
            yield from environment.examine(spec, lab)

    expand(suite.matrix, tf)  # A mistyped release is refused before any check.
    yield from machine.examine(suite.matrix, name, device, card=device == "gpu" and not tf)
    if tf:
        yield from attempt("releases", environments)
