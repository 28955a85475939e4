"""`tfrepro diagnose`."""

import gc
import sys
from contextlib import nullcontext
from typing import Annotated

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import ASK, Commands
from tfrepro.command_line.declaring import Positional
from tfrepro.command_line.output import OUT
from tfrepro.features.diagnose import function
from tfrepro.features.diagnose.reading import read_log
from tfrepro.features.diagnose.text import show

commands = Commands()


@commands.add(ASK)
def diagnose(
    file: Annotated[
        str,
        Positional("A log, a JUnit file, a notebook, or the error itself.", "FILE | ERROR | -"),
    ] = "-",
    json: options.Json = False,
) -> None:
    """Explain the errors in a log or a traceback."""
    # What is imported by now lives to the end. Searching it for garbage costs 6% of a run.
    gc.freeze()
    if file == "-" and sys.stdin.isatty():
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        output.log.info("Paste the error, then press %s on a new line.", keys)
    # A spinner would garble a paste, or the output of the program that is piped in.
    with nullcontext() if file == "-" else output.working("Reading the log"):
        found = function.diagnose(read_log(file))
    if json:
        output.print_json(found)
    else:
        show(OUT, found)
