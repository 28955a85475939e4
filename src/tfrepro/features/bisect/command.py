"""`tfrepro bisect`."""

import shlex
import sys
from collections.abc import Callable

from tfrepro import masking
from tfrepro.command_line import options, output
from tfrepro.command_line.commands import RUN, Commands
from tfrepro.console import without_commands
from tfrepro.features.bisect import function, next_step
from tfrepro.features.bisect.result import BisectResult
from tfrepro.features.bisect.text import as_markdown

commands = Commands()


@commands.add(RUN, calls=function.bisect)
def bisect(
    call: Callable[[], BisectResult],
    json: options.Json = False,
    quiet: options.Quiet = False,
    verbose: options.Verbose = False,
) -> None:
    """Name a project's test as `tests/test_x.py::test_y`. What follows `--` goes to the script.

    Exits 3 when it passed or failed on no release, and when --measure can neither show a change nor
    rule one out.
    """
    with output.interruptible("the same command carries on from here"), output.working("Bisecting"):
        result = call()
    if json:
        output.print_json(result)
    else:
        secrets = masking.secrets_in_arguments(sys.argv[1:])
        command = shlex.join(["tfrepro", *(masking.mask(word, secrets) for word in sys.argv[1:])])
        print(without_commands(as_markdown(result, command)), flush=True)
        output.log.info("Next: %s", next_step.after(result))
    sys.exit(result.exit_status)
