"""`tfrepro new`, which starts a repro."""

from os.path import relpath
from typing import Annotated

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import KEEP, Commands
from tfrepro.command_line.declaring import Flag, Positional
from tfrepro.command_line.options import WHAT, WHERE
from tfrepro.features.reduce import drafting
from tfrepro.features.reduce.function import Library, Runs
from tfrepro.planning.options import Options
from tfrepro.project.catalogue.repro import id_of
from tfrepro.project.suite import Suite
from tfrepro.running.request import Request, with_set_up

commands = Commands()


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
            names=("--tf", "--bad"),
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
    suite = Suite.find()
    if script is None:
        path, release = drafting.from_template(suite, library, repro_id), "latest"
    else:
        how = Options(forced=tuple(forced), match=match, trials=trials, timeout=timeout)
        asked = Request([script], tf, with_set_up(how, python, env, ()), backend)
        with output.interruptible("run it again to write the draft"):
            path, release = drafting.from_script(suite, library, repro_id, asked)
    print(f"Wrote {relpath(path)}. Fill in its TODOs, then try it:")
    print(f"  tfrepro run {id_of(path)} --tf {release} --check")
