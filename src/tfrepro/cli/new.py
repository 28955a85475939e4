"""`tfrepro new`, which starts a repro."""

from os.path import lexists, relpath
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument

from tfrepro.cli import options
from tfrepro.cli.options import LIMITS, OUTPUT, WHAT, WHERE, option
from tfrepro.errors import InputError
from tfrepro.planning.options import Options

if TYPE_CHECKING:
    from tfrepro.project.suite import Suite

commands = typer.Typer()

Library = Annotated[str, option(OUTPUT, "The draft's folder under repros/.")]
Runs = Annotated[
    int | None,
    option(
        LIMITS, "Runs in which to see it fail, if it does so only sometimes.", metavar="N", min=1
    ),
]


@commands.command(rich_help_panel=options.KEEP)
def new(
    repro_id: Annotated[str, Argument(metavar="ID", help="Such as lost-weights.")],
    library: Library = "core",
    script: Annotated[
        str | None,
        option(
            WHAT,
            "Start from this failing script, with the signature that it shows.",
            "--from",
            metavar="SCRIPT",
        ),
    ] = None,
    match: options.Match = None,
    tf: Annotated[
        str | None,
        option(
            WHERE,
            "Where to see it fail; by default, the installed releases.",
            "--tf",
            "--bad",
            metavar="SPEC",
        ),
    ] = None,
    python: options.Python = None,
    forced: options.With = None,
    env: options.Env = None,
    backend: options.Backend = "local",
    trials: Runs = None,
    timeout: options.Timeout = None,
) -> None:
    """Start a repro from a template or a script, and a suite if there is none."""
    from tfrepro import files
    from tfrepro.project.catalogue import template
    from tfrepro.project.catalogue.repro import id_of
    from tfrepro.project.suite import Suite

    path = draft_path(suite := Suite.find(), library, repro_id)
    if script is None:
        tried = "latest"
        files.write_text(path, template.filled())
    else:
        from tfrepro.workflows.reduce import drafting
        from tfrepro.workflows.request import Request, with_set_up

        how = Options(forced=tuple(forced or ()), match=match, trials=trials, timeout=timeout)
        asked = Request([script], tf, with_set_up(how, python, env or (), ()), backend)
        with options.interruptible("run it again to write the draft"):
            tried = drafting.from_script(suite, asked, path)
    print(f"Wrote {relpath(path)}. Fill in its TODOs, then try it:")
    print(f"  tfrepro run {id_of(path)} --tf {tried} --check")


def draft_path(suite: "Suite", library: str, repro_id: str) -> Path:
    """Name the file for a new repro. Raises `InputError` if its id is taken or cannot be one."""
    from tfrepro.project.catalogue import template

    root = suite.root if suite.writable else Path.cwd()
    path = template.free_path(root / "repros", library, repro_id)
    # The search for the id does not enter every folder: it leaves out one that is a link.
    if lexists(path):
        raise InputError(f"{path}: already exists", "choose another id")
    return path
