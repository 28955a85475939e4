"""`tfrepro models`."""

import sys
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import RUN, Commands
from tfrepro.command_line.declaring import Flag, Positional
from tfrepro.command_line.options import LIMITS, WHAT
from tfrepro.command_line.output import OUT
from tfrepro.errors import InputError
from tfrepro.features.models import text as render
from tfrepro.features.models.check import check_models
from tfrepro.features.models.surveyed import surveyed
from tfrepro.planning.options import DEFAULT_MEMORY_MB, Options
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.running.request import Request, with_set_up

commands = Commands()


@commands.add(RUN)
def models(
    paths: Annotated[
        list[str] | None, Positional("Saved models, or folders of them.", "PATH")
    ] = None,
    saved_in: Annotated[
        str | None,
        Flag("The release whose outputs are right.", WHAT, names=("--from",), metavar="TF"),
    ] = None,
    imports: Annotated[
        list[str] | None,
        Flag(
            "A module with custom objects, or build_model.",
            WHAT,
            names=("--import",),
            metavar="MODULE",
        ),
    ] = None,
    inputs: Annotated[
        Path | None, Flag("Arrays to call the model with.", WHAT, metavar="FILE.npz")
    ] = None,
    tf: options.Releases = None,
    forced: options.With = (),
    env: options.Env = None,
    backend: options.Backend = "local",
    drop_envs: options.DropEnvs = False,
    timeout: Annotated[
        float | None,
        Field(ge=1, le=1e6),
        Flag("Seconds for one load; by default, 600.", LIMITS, metavar="S"),
    ] = None,
    memory: options.Memory = DEFAULT_MEMORY_MB,
    jobs: options.Jobs = None,
    json: options.Json = False,
    quiet: options.Quiet = False,
    verbose: options.Verbose = False,
) -> None:
    """Load saved models in other releases (by default the latest), and compare their outputs.

    Loading can run code from the file: add `--backend docker` for one that you do not trust.
    Without a path, shows what the survey of small models has recorded.

    Exits 0 when every ordinary load gives the same outputs, 1 when one does not, 2 on bad input,
    and 3 when a release could not be run.
    """

    suite = Suite.find()
    if not paths:
        if imports or inputs or forced or env:
            raise InputError("no model is named; give its path, as in `tfrepro models model.h5`")
        record = Record(suite).models
        saved, loaded = surveyed(suite, record, saved_in), surveyed(suite, record, tf)
        if json:
            output.print_json(render.record_as_object(record, saved, loaded))
        else:
            render.show_record(OUT, record, saved, loaded)
        return
    how = Options(forced=tuple(forced), timeout=timeout, memory_mb=memory)
    how = with_set_up(how, None, env, ())
    asked = Request(paths, tf, how, backend, jobs, drop_envs=drop_envs)
    with output.interruptible("the environments that were built are kept"):
        report = check_models(suite, asked, saved_in, imports or (), inputs)
    if json:
        output.print_json(render.as_object(report))
    else:
        render.show(OUT, report)
    sys.exit(report.status)
