"""`tfrepro scan`."""

import gc
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import ASK, Commands
from tfrepro.command_line.declaring import Flag, Positional
from tfrepro.command_line.output import OUT
from tfrepro.errors import Exit, HarnessError
from tfrepro.features.scan import findings
from tfrepro.features.scan import text as render
from tfrepro.project.suite import Suite

commands = Commands()


@commands.add(ASK)
def scan(
    paths: Annotated[list[Path], Positional("Python files, notebooks and folders.", "PATH")],
    tf: Annotated[str, Flag("The releases, such as 2.19 or 2.12-2.19.", metavar="SPEC")],
    start: Annotated[
        str | None, Flag("Report only what this release has.", names=("--from",), metavar="TF")
    ] = None,
    json: options.Json = False,
) -> None:
    """Read code without running it, and report the names and arguments that a release lacks.

    Exits 1 when there is a finding, and otherwise 2 when some code could not be read.
    """

    def scan_and_print() -> Exit:
        found = findings.scan(Suite.find(), paths, tf, start)
        if json:
            output.print_json(render.as_object(found))
        else:
            render.show(OUT, found)
        return found.status

    # Leaving the block lets go of what filled the memory, so that the error can be printed.
    with suppress(MemoryError):
        sys.exit(scan_and_print())
    gc.collect()
    raise HarnessError("scan ran out of memory; give it more, or fewer folders at a time")
