"""`tfrepro run`."""

import re
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from tfrepro.cli import options
from tfrepro.errors import InputError

commands = typer.Typer()


@commands.command()
def run(
    context: typer.Context,
    targets: Annotated[
        list[str] | None,
        Argument(metavar="[ID | PATH]...", help="Repros, scripts or folders. [default: all]"),
    ] = None,
    tf: options.Releases = None,
    python: Annotated[
        str | None, Option(metavar="EXE", help="Run in this interpreter's environment, untouched.")
    ] = None,
    forced: options.With = None,
    match: options.Match = None,
    variant: options.VariantName = None,
    backend: options.BackendName = "local",
    device: options.DeviceName = "cpu",
    isolation: Annotated[
        Literal["auto", "fresh"], Option(help="'fresh' never forks; it is the slow reference.")
    ] = "auto",
    trials: options.Trials = None,
    timeout: options.Timeout = None,
    memory: options.Memory = 4096,
    jobs: options.Jobs = None,
    shard: Annotated[str | None, Option(metavar="I/N", help="Only part I of N, from 1.")] = None,
    resume: Annotated[
        bool, Option("--resume", help="Carry on where the same command was stopped.")
    ] = False,
    drop_envs: options.DropEnvs = False,
    check: Annotated[
        bool, Option("--check", help="Compare with the record, and write nothing.")
    ] = False,
    no_workarounds: Annotated[
        bool, Option("--no-workarounds", help="Check the verdicts alone; implies --check.")
    ] = False,
    expect: Annotated[
        Literal["pass"] | None, Option(help="Exit 1 on any fail, flaky or other.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Run repros on TensorFlow releases, and record the verdicts.

    Exits 0 when nothing contradicts the record, 1 when a verdict changed, 2 on bad input, and 3
    when a cell could not be run.
    """
    from tfrepro.cli.running import Invocation, carry_out
    from tfrepro.planning.cells import Options

    if python and (tf or forced or backend != "local"):
        raise InputError("--python uses that environment as it is; drop --tf, --with and --backend")
    head_start = context.obj
    if head_start and ((backend, device) != ("local", "cpu") or python or drop_envs):
        head_start.close()
        head_start = None
    how = Options(
        device=device,
        variant=variant,
        forced=options.forced(forced),
        match=options.pattern(match),
        isolation=isolation,
        trials=trials,
        timeout=timeout,
        memory_mb=memory,
        workarounds=not no_workarounds,
        own_python=bool(python),
    )
    invocation = Invocation(
        targets=targets or [],
        tf=tf,
        python=python,
        backend=backend,
        options=how,
        jobs=jobs,
        shard=_parse_shard(shard) if shard else None,
        resume=resume,
        drop_envs=drop_envs,
        check=check or no_workarounds,
        expect_pass=expect == "pass",
        json=json,
        head_start=head_start,
    )
    raise typer.Exit(carry_out(invocation))


def _parse_shard(text: str) -> tuple[int, int]:
    parts = re.fullmatch(r"(\d+)/(\d+)", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise InputError(f"--shard: '{text}' is not a part; write it like 1/4, counting from 1")
    return int(parts[1]), int(parts[2])
