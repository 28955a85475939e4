"""`tfrepro new`, which starts a repro."""

from os.path import lexists, relpath
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tfrepro import files
from tfrepro.command_line import options, output
from tfrepro.command_line.commands import KEEP, Commands
from tfrepro.command_line.declaring import Flag, Positional
from tfrepro.command_line.options import LIMITS, OUTPUT, WHAT, WHERE
from tfrepro.errors import InputError
from tfrepro.features.reduce import drafting
from tfrepro.planning.options import Options
from tfrepro.project.catalogue import template
from tfrepro.project.catalogue.repro import id_of
from tfrepro.project.suite import Suite
from tfrepro.running.request import Request, with_set_up

commands = Commands()

Library = Annotated[str, Flag("The draft's folder under repros/.", OUTPUT)]
Runs = Annotated[
    int | None,
    Field(ge=1),
    Flag("Runs in which to see it fail, if it does so only sometimes.", LIMITS, metavar="N"),
]


@commands.add(KEEP)
def new(
    repro_id: Annotated[str, Positional("Such as lost-weights.", "ID")],
    library: Library = "core",
    script: Annotated[
        str | None,
        Flag(
            "Start from this failing script, with the signature that it shows.",
            WHAT,
            names=("--from",),
            metavar="SCRIPT",
        ),
    ] = None,
    match: options.Match = None,
    tf: Annotated[
        str | None,
        Flag(
            "Where to see it fail; by default, the installed releases.",
            WHERE,
            names=(
                "--tf",
                "--bad",
            ),
            metavar="SPEC",
        ),
    ] = None,
    python: options.Python = None,
    forced: options.With = (),
    env: options.Env = None,
    backend: options.Backend = "local",
    trials: Runs = None,
    timeout: options.Timeout = None,
) -> None:
    """Start a repro from a template or a script, and a suite if there is none."""

    path = draft_path(suite := Suite.find(), library, repro_id)
    if script is None:
        tried = "latest"
        files.write_text(path, template.filled())
    else:
        how = Options(forced=tuple(forced), match=match, trials=trials, timeout=timeout)
        asked = Request([script], tf, with_set_up(how, python, env, ()), backend)
        with output.interruptible("run it again to write the draft"):
            tried = drafting.from_script(suite, asked, path)
    print(f"Wrote {relpath(path)}. Fill in its TODOs, then try it:")
    print(f"  tfrepro run {id_of(path)} --tf {tried} --check")


def draft_path(suite: Suite, library: str, repro_id: str) -> Path:
    """Name the file for a new repro. Raises `InputError` if its id is taken or cannot be one."""

    root = suite.root if suite.writable else Path.cwd()
    path = template.free_path(root / "repros", library, repro_id)
    # The search for the id does not enter every folder: it leaves out one that is a link.
    if lexists(path):
        raise InputError(f"{path}: already exists", "choose another id")
    return path
