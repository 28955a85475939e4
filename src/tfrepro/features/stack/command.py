"""`tfrepro stack`."""

import sys
from collections.abc import Callable

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import ASK, Commands
from tfrepro.features.stack import function, text
from tfrepro.features.stack.result import StackResult

commands = Commands()


@commands.add(ASK, calls=function.stack)
def stack(call: Callable[[], StackResult], json: options.Json = False) -> None:
    """Exits 1 when no versions that meet the requirements were seen to work."""
    with output.working("Looking it up"):
        result = call()
    if json:
        output.print_json(result)
    else:
        text.show(output.OUT, output.ERRORS, result)
    sys.exit(result.exit_status)
