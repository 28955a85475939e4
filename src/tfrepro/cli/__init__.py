"""The `tfrepro` command.

Each module here declares commands. They import what they need when they run, so that `--help`
does not wait for it.
"""

import gc
import os
import re
import signal
import sys
from contextlib import AbstractContextManager, closing, nullcontext

import typer

from tfrepro.cli import answers, bisect, browse, ci, doctor, environments, images, maintain, run
from tfrepro.errors import Exit, TfreproError, explain

app = typer.Typer(
    help="Run minimal TensorFlow failures on every release, and see when each came and went.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (run, bisect, browse, answers, maintain, ci, environments, images, doctor):
    app.add_typer(module.commands)


def main() -> None:
    # Starting up makes many objects and frees few; the default would collect hundreds of times.
    gc.set_threshold(50_000)
    # A scheduler's SIGTERM gets the same orderly end as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with _head_start(sys.argv[1:]) as head_start:
            app(prog_name="tfrepro", obj=head_start)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (TfreproError, OSError) as error:
        print(f"error: {explain(error)}", file=sys.stderr)
        sys.exit(error.status if isinstance(error, TfreproError) else Exit.ERROR)
    finally:
        # Or the interpreter would search all that is loaded for garbage on its way out.
        gc.freeze()


def _head_start(arguments: list[str]) -> AbstractContextManager[object]:
    """For `run`, begin importing TensorFlow now: parsing the arguments is itself slow."""
    if arguments[:1] != ["run"] or {"-h", "--help"} & set(arguments):
        return nullcontext()
    from tfrepro.execution.backends.head_start import HeadStart

    tf = re.search(r" --tf[ =](\S+)", " ".join(arguments))
    return closing(HeadStart(tf[1] if tf else None))
