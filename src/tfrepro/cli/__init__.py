"""The `tfrepro` command. Each command parses its arguments, calls one function, and prints.

A command imports what it needs as it runs, so that a quick one does not wait for all the others.
"""

import gc
import io
import logging
import signal
import sys
import traceback
from typing import Annotated

import typer

from tfrepro import masking
from tfrepro.cli import (
    answers,
    ci,
    machine,
    maintain,
    models,
    new,
    options,
    reduce,
    run,
    streams,
    survey,
    testing,
)
from tfrepro.errors import Exit, TfreproError, explain
from tfrepro.render.console import LogLines, without_commands

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (run, reduce, testing, models, answers, survey, new, maintain, ci, machine):
    app.add_typer(module.commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"tfrepro {version('tfrepro')}")
        raise typer.Exit


@app.callback()
def _top(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    """Explain TensorFlow's version errors, and try your code and models on any release."""


def main() -> None:
    """Run the command line, and turn our errors into one line and an exit status."""
    # Reading the record makes a million objects and no garbage, which is slow to keep searching.
    gc.set_threshold(200_000)
    # A scheduler's SIGTERM gets the same orderly end as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A user's error may hold characters that the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.stdout = options.OUT.console.file = streams.outlasting_its_reader(sys.stdout)
    sys.stderr = options.ERRORS.console.file = streams.outlasting_its_reader(sys.stderr)
    options.log.setLevel(logging.INFO)
    options.log.addHandler(LogLines(options.ERRORS))
    try:
        app(prog_name="tfrepro")
    except (TfreproError, OSError) as error:
        print(without_commands(f"error: {masking.mask(explain(error))}"), file=sys.stderr)
        sys.exit(error.status if isinstance(error, TfreproError) else Exit.ERROR)
    except Exception:
        # Python's own status for this is 1, which here means that something was found.
        print(without_commands(masking.mask_ours(traceback.format_exc())), end="", file=sys.stderr)
        print("error: this is a fault in tfrepro; please report it", file=sys.stderr)
        sys.exit(Exit.ERROR)
